#pragma once

#include <QRectF>
#include <array>

namespace matlens {

/// Room for one matrix: its size in cells, and in pixels what its labels need.
struct Slot {
  QSizeF cells;
  double titleWidth = 0;
  QMarginsF margins;
};

struct Arrangement {
  std::array<QRectF, 3> boxes;  ///< Of A, B and Out.
  std::array<double, 3> titleWidths{};
  QRectF caption;
};

/// Places A, B and Out in whichever pattern gives the largest cells, and a caption below.
/// `aspect` is the width that a cell would like, over its height.
Arrangement arrange(const std::array<Slot, 3>& matrices, const QRectF& bounds, double aspect,
                    double captionHeight = 0);

}  // namespace matlens
