#pragma once

#include <QString>

#include "ui/base/snapshot.h"

namespace matlens::learn {

/// Replaces each fact in braces with what the engine says of this problem: "{out}", "{items*rows}"
/// or, under another dialect, "{out:torch-bmm}". A fact that the problem lacks is an error.
Result<QString> withFacts(const QString& text, const Snapshot& snapshot);

}  // namespace matlens::learn
