#pragma once

#include <QPlainTextEdit>

namespace matlens {

/// Shows code. The three groups of the pattern `tokens` are comments, strings and keywords.
QPlainTextEdit* makeCodePane(const QString& name, const QString& purpose, const QString& tokens);

}  // namespace matlens
