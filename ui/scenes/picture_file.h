#pragma once

#include <QByteArray>
#include <QImage>
#include <functional>

#include "ui/scenes/picture.h"

// Pictures in the formats of files. Each is on the page's colour.
namespace matlens {

/// Around an exported picture.
inline constexpr double pageMargin = 28;

/// What to draw on: a rectangle in the coordinates of the drawing.
struct Page {
  QRectF bounds;
  std::function<void(QPainter&)> paint;
  QString description;
};

/// The picture with a margin. Its scenes must outlive the page.
Page pageOf(const Picture& picture, double margin = pageMargin);

QImage toImage(const Page& page, double scale = 2);
QByteArray toPng(const QImage& image);
QByteArray toSvg(const Page& page);
/// `page` is asked for each in turn. All are of the first one's size.
Result<QByteArray> toPdf(const QString& title, int count,
                         const std::function<Result<Page>(int)>& page);

/// Atomically.
Result<void> saveBytes(const QString& path, const QByteArray& bytes);

}  // namespace matlens
