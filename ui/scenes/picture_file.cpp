#include "ui/scenes/picture_file.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "engine/platform/atomic_file.h"
#include "ui/base/theme.h"

namespace matlens {
namespace {

constexpr int dotsPerInch = 96;  // A pixel of SVG and of the screen.

void draw(const Page& page, QPainter& painter) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(-page.bounds.topLeft());
  painter.fillRect(page.bounds.adjusted(-1, -1, 1, 1), theme().page);
  page.paint(painter);
  painter.restore();
}

}  // namespace

Page pageOf(const Picture& picture, double margin) {
  return {picture.bounds().adjusted(-margin, -margin, margin, margin),
          [picture](QPainter& painter) { picture.paint(painter); }, picture.description()};
}

QImage toImage(const Page& page, double scale) {
  QImage image(page.bounds.size().toSize() * scale, QImage::Format_RGB32);
  image.setDevicePixelRatio(scale);
  QPainter painter(&image);
  draw(page, painter);
  return image;
}

QByteArray toPng(const QImage& image) {
  QBuffer buffer;
  image.save(&buffer, "PNG");
  return buffer.data();
}

QByteArray toSvg(const Page& page) {
  const QSize size = page.bounds.size().toSize();
  QBuffer buffer;
  QSvgGenerator svg;
  svg.setOutputDevice(&buffer);
  svg.setResolution(dotsPerInch);
  svg.setSize(size);
  svg.setViewBox(QRect({}, size));
  svg.setTitle("Matlens");
  svg.setDescription(page.description.toHtmlEscaped());
  QPainter painter(&svg);
  draw(page, painter);
  painter.end();
  return buffer.data();
}

Result<QByteArray> toPdf(const QString& title, int count,
                         const std::function<Result<Page>(int)>& page) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter pdf(&buffer);
  pdf.setTitle(title);
  pdf.setCreator("Matlens");
  pdf.setResolution(dotsPerInch);
  QPainter painter;
  for (int number = 0; number < count; ++number) {
    MATLENS_TRY(const Page next, page(number));
    if (number == 0) {
      pdf.setPageSize(
          QPageSize(next.bounds.size() / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
      pdf.setPageMargins({});
      painter.begin(&pdf);
    } else {
      pdf.newPage();
    }
    draw(next, painter);
  }
  painter.end();
  return buffer.data();
}

Result<void> saveBytes(const QString& path, const QByteArray& bytes) {
  return writeFile(path.toStdString(), std::string_view(bytes.constData(), bytes.size()));
}

}  // namespace matlens
