#include "ui/export/gif.h"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>

namespace matlens {
namespace {

constexpr int unchanged = 255;  ///< The transparent index.
constexpr int binCount = 1 << 18;

/// Six bits of each channel.
int binOf(QRgb colour) {
  return (qRed(colour) >> 2 << 12) | (qGreen(colour) >> 2 << 6) | (qBlue(colour) >> 2);
}

int distance(QRgb one, QRgb other) {
  const int red = qRed(one) - qRed(other), green = qGreen(one) - qGreen(other),
            blue = qBlue(one) - qBlue(other);
  return 2 * red * red + 4 * green * green + blue * blue;
}

std::span<const QRgb> pixelsOf(const QImage& image) {
  return {reinterpret_cast<const QRgb*>(image.constBits()),
          static_cast<size_t>(image.width()) * image.height()};
}

/// Flat colours stay exact, and nothing is dithered: both keep the file small and the text sharp.
class Palette {
 public:
  explicit Palette(const std::vector<QImage>& samples) {
    struct Use {
      QRgb colour = 0;
      int count = 0;
      int distance = 1 << 20;  ///< To the nearest chosen colour.
    };
    std::vector<Use> uses(binCount);
    for (const QImage& sample : samples) {
      QRgb before = 0;
      for (const QRgb colour : pixelsOf(sample)) {
        Use& use = uses[binOf(colour)];
        if (use.count++ == 0 || colour == before) use.colour = colour;
        before = colour;
      }
    }
    std::erase_if(uses, [](const Use& use) { return use.count == 0; });
    // Each time, the colour that is served worst, weighed by how often it occurs.
    while (colours_.size() < unchanged) {
      colours_.push_back(std::ranges::max(uses, {}, [](const Use& use) {
                           return std::int64_t{use.count} * use.distance;
                         }).colour);
      for (Use& use : uses)
        use.distance = std::min(use.distance, distance(use.colour, colours_.back()));
    }
  }

  GifPixelType indexOf(QRgb colour) {
    GifPixelType& index = nearest_[binOf(colour)];
    if (index == unchanged)
      index = std::ranges::min_element(colours_, {},
                                       [&](QRgb entry) { return distance(entry, colour); }) -
              colours_.begin();
    return index;
  }

  std::array<GifColorType, 256> table() const {
    std::array<GifColorType, 256> table{};
    std::ranges::transform(colours_, table.begin(), [](QRgb colour) {
      return GifColorType{static_cast<GifByteType>(qRed(colour)),
                          static_cast<GifByteType>(qGreen(colour)),
                          static_cast<GifByteType>(qBlue(colour))};
    });
    return table;
  }

 private:
  std::vector<QRgb> colours_;
  std::vector<GifPixelType> nearest_ = std::vector<GifPixelType>(binCount, unchanged);
};

/// At least one pixel, because a frame cannot be empty.
QRect changedArea(const QImage& before, const QImage& image) {
  if (before.isNull()) return image.rect();
  QRect area;
  for (int y = 0; y < image.height(); ++y) {
    const auto now = pixelsOf(image).subspan(static_cast<size_t>(y) * image.width(), image.width());
    const auto old =
        pixelsOf(before).subspan(static_cast<size_t>(y) * image.width(), image.width());
    if (std::ranges::equal(now, old)) continue;
    const auto left = static_cast<int>(std::ranges::mismatch(now, old).in1 - now.begin());
    const auto right =
        static_cast<int>(now.rend() - std::mismatch(now.rbegin(), now.rend(), old.rbegin()).first);
    area |= QRect(left, y, right - left, 1);
  }
  return area.isEmpty() ? QRect(0, 0, 1, 1) : area;
}

bool putFrame(GifFileType* gif, Palette& palette, const QImage& before, const QImage& image,
              int hundredths) {
  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, hundredths, unchanged};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  const QRect area = changedArea(before, image);
  bool written =
      EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()) == GIF_OK &&
      EGifPutImageDesc(gif, area.left(), area.top(), area.width(), area.height(), false, nullptr) ==
          GIF_OK;
  std::vector<GifPixelType> line(area.width());
  const std::span<const QRgb> now = pixelsOf(image), old = pixelsOf(before);
  for (int y = area.top(); written && y <= area.bottom(); ++y) {
    size_t at = static_cast<size_t>(y) * image.width() + area.left();
    for (GifPixelType& index : line) {
      index = !old.empty() && old[at] == now[at] ? unchanged : palette.indexOf(now[at]);
      ++at;
    }
    written = EGifPutLine(gif, line.data(), area.width()) == GIF_OK;
  }
  return written;
}

bool putHeader(GifFileType* gif, const Palette& palette, QSize size) {
  std::array<GifColorType, 256> table = palette.table();
  const ColorMapObject colours{256, 8, false, table.data()};
  constexpr std::array<GifByteType, 3> endless{1, 0, 0};
  EGifSetGifVersion(gif, true);
  return EGifPutScreenDesc(gif, size.width(), size.height(), 8, 0, &colours) == GIF_OK &&
         EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) == GIF_OK &&
         EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0") == GIF_OK &&
         EGifPutExtensionBlock(gif, endless.size(), endless.data()) == GIF_OK &&
         EGifPutExtensionTrailer(gif) == GIF_OK;
}

int append(GifFileType* gif, const GifByteType* bytes, int count) {
  static_cast<QByteArray*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), count);
  return count;
}

}  // namespace

Result<QByteArray> toGif(const std::vector<QImage>& samples, int frames, int framesPerSecond,
                         const std::function<Result<QImage>(int)>& frame) {
  QByteArray bytes;
  Palette palette(samples);
  const auto close = [](GifFileType* file) { EGifCloseFile(file, nullptr); };
  std::unique_ptr<GifFileType, decltype(close)> gif(EGifOpen(&bytes, append, nullptr));
  bool written = gif && putHeader(gif.get(), palette, samples.front().size());
  QImage before;
  for (int number = 0; written && number < frames; ++number) {
    MATLENS_TRY(const QImage image, frame(number));
    written = putFrame(gif.get(), palette, before, image, 100 / framesPerSecond);
    before = image;
  }
  if (!written) return fail(ErrorCode::Limit, "There is not enough memory to make the GIF.");
  gif.reset();
  return bytes;
}

}  // namespace matlens
