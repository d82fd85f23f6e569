#include "ui/export/picture.h"

#include <QBuffer>
#include <QSvgGenerator>

#include "engine/platform/atomic_file.h"
#include "ui/theme.h"

namespace matlens {
namespace {

constexpr double margin = 28;

QRectF pageOf(const Picture& picture) {
  QRectF page;
  for (const auto& part : picture.parts) page |= part.bounds;
  return page.adjusted(-margin, -margin, margin, margin);
}

void paint(const Picture& picture, QPaintDevice& device) {
  QPainter painter(&device);
  painter.setRenderHint(QPainter::Antialiasing);
  const QRectF page = pageOf(picture);
  painter.translate(-page.topLeft());
  painter.fillRect(page, theme().page);
  for (const auto& [scene, bounds] : picture.parts) scene->paint(painter, bounds);
}

Result<void> save(const QBuffer& buffer, const QString& path) {
  return writeFile(path.toStdString(),
                   std::string_view(buffer.data().constData(), buffer.data().size()));
}

}  // namespace

double Picture::stack(Scene* scene, QPointF topLeft, double width) {
  if (scene == nullptr) return topLeft.y();
  parts.push_back({scene, {topLeft, QSizeF(width, scene->heightFor(width))}});
  return parts.back().bounds.bottom() + 20;
}

Result<void> savePng(const QImage& image, const QString& path) {
  QBuffer buffer;
  image.save(&buffer, "PNG");
  return save(buffer, path);
}

Result<void> savePicture(const Picture& picture, const QString& path) {
  const QSize size = pageOf(picture).size().toSize();
  if (path.endsWith(".png", Qt::CaseInsensitive)) {
    QImage image(size * 2, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    paint(picture, image);
    return savePng(image, path);
  }
  QBuffer buffer;
  QSvgGenerator svg;
  svg.setOutputDevice(&buffer);
  svg.setResolution(96);
  svg.setSize(size);
  svg.setViewBox(QRect({}, size));
  svg.setTitle("Matlens");
  svg.setDescription(picture.parts.front().scene->description().toHtmlEscaped());
  paint(picture, svg);
  return save(buffer, path);
}

}  // namespace matlens
