#pragma once

#include <QCoreApplication>
#include <QStringList>
#include <span>

#include "engine/core/error.h"

namespace matlens {

/// The engine speaks UTF-8.
inline QString qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QStringList qt(std::span<const std::string> lines) {
  QStringList list;
  for (const std::string& line : lines) list << qt(line);
  return list;
}

/// Qt's `tr`, for code that is not in a QObject.
inline QString tr(const char* text) { return QCoreApplication::translate("matlens", text); }

inline Failure refuse(const QString& reason, ErrorCode code = ErrorCode::BadArgument) {
  return fail(code, "{}", reason.toStdString());
}

}  // namespace matlens
