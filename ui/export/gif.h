#pragma once

#include <QImage>
#include <functional>

#include "engine/core/error.h"

namespace matlens {

/// A looping GIF with one palette, which is chosen from `samples`. `frame` is asked for each frame
/// in turn; all are as large as the samples. Only what changes between frames is stored.
Result<QByteArray> toGif(const std::vector<QImage>& samples, int frames, int framesPerSecond,
                         const std::function<Result<QImage>(int)>& frame);

}  // namespace matlens
