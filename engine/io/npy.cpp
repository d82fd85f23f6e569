#include "engine/io/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <ostream>

#include "engine/core/text.h"
#include "engine/platform/atomic_file.h"

namespace matlens {
namespace {

constexpr Index maxHeaderBytes = 1 << 16;

/// The magic, the version and the header's length.
Index prefixBytes(std::string_view start) { return start[npyMagic.size()] == 1 ? 10 : 12; }

/// The header from just after `'key':` on.
std::string_view after(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  return colon == std::string_view::npos ? "" : trimmed(header.substr(colon + 1));
}

Result<void> readType(std::string_view entry, TensorFile& file) {
  if (entry.starts_with('[')) {
    return fail(ErrorCode::BadFile, "it holds a structured array. Save one field of it.");
  }
  if (entry.size() < 2) return fail(ErrorCode::BadFile, "its header names no type.");
  file.bigEndian = entry[1] == '>';
  const std::string_view code = entry.substr(2, entry.find(entry[0], 1) - 2);
  for (const DTypeTraits& type : dtypeTable()) {
    if (type.npyCode == code) return setElementType(type.name, file);
  }
  if (code.size() == 2 && code.find_first_of("iub") == 0 && code.find_first_of("1248") == 1) {
    file.encoding = code[0] == 'i' ? Encoding::Signed : Encoding::Unsigned;
    file.elementBytes = code[1] - '0';
    return {};
  }
  return fail(ErrorCode::BadFile, "it holds {}. Save it with np.save(path, x.astype(np.float32)).",
              code == "O" ? "pickled Python objects, which are never loaded"
                          : fmt::format("the type '{}', which is not supported", excerpt(code)));
}

/// A Python tuple. Python 2 wrote an L after each number.
Result<Shape> readShape(std::string_view tuple) {
  Shape shape;
  for (std::string_view rest = trimmed(tuple.substr(1)); !rest.starts_with(')');) {
    Index size = -1;
    const char* end = std::from_chars(rest.data(), rest.data() + rest.size(), size).ptr;
    if (size < 0) return fail(ErrorCode::BadFile, "its header has a bad shape.");
    shape.push_back(size);
    rest.remove_prefix(std::min(rest.find_first_not_of("L, ", end - rest.data()), rest.size()));
  }
  MATLENS_CHECK(checkLimits(shape));
  return shape;
}

}  // namespace

Index npyHeaderBytes(std::string_view start) {
  if (start.size() < 12) return 12;
  std::uint32_t length = 0;
  std::memcpy(&length, start.data() + 8, prefixBytes(start) - 8);
  return prefixBytes(start) + std::min<Index>(length, maxHeaderBytes);
}

Result<TensorFile> parseNpy(std::string_view start, Index length) {
  if (!start.starts_with(npyMagic)) {
    return fail(ErrorCode::BadFile, "it is not a .npy file. Save the array with np.save(path, x).");
  }
  TensorFile file;
  file.offset = npyHeaderBytes(start);
  if (file.offset > maxHeaderBytes) {
    return fail(ErrorCode::BadFile, "its header claims to be over {} long.",
                formatBytes(maxHeaderBytes));
  }
  if (std::ssize(start) < file.offset)
    return fail(ErrorCode::BadFile, "it ends inside its header.");
  const int version = static_cast<unsigned char>(start[npyMagic.size()]);
  if (version < 1 || version > 3) {
    return fail(ErrorCode::BadFile, "it has .npy version {}; 1 to 3 are known.", version);
  }
  const std::string_view header = start.substr(0, file.offset).substr(prefixBytes(start));
  MATLENS_CHECK(readType(after(header, "descr"), file));

  const std::string_view order = after(header, "fortran_order");
  const std::string_view sizes = after(header, "shape");
  file.columnMajor = order.starts_with("True");
  if (!(file.columnMajor || order.starts_with("False")) || !sizes.starts_with('(')) {
    return fail(ErrorCode::BadFile, "its header is damaged.");
  }
  MATLENS_TRY(file.shape, readShape(sizes));
  MATLENS_CHECK(checkLength(file, length - file.offset));
  return file;
}

Result<NpyImage> toNpy(const Tensor& tensor) {
  MATLENS_TRY(const Tensor data,
              tensor.converted(traits(tensor.dtype()).isInNumpy() ? tensor.dtype() : DType::F32));
  std::string text = fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 traits(data.dtype()).npyCode, fmt::join(data.shape(), ", "),
                                 data.shape().size() == 1 ? "," : "");
  constexpr Index prefix = 10;
  text.resize(roundUp(prefix + std::ssize(text) + 1, 64) - prefix - 1, ' ');
  text += '\n';
  return NpyImage{std::string(npyMagic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
                      static_cast<char>(text.size() / 256) + text,
                  data};
}

Result<void> saveNpy(const std::filesystem::path& path, const Tensor& tensor) {
  MATLENS_TRY(const NpyImage image, toNpy(tensor));
  return writeFile(path, [&](std::ostream& out) {
    (out << image.header)
        .write(reinterpret_cast<const char*>(image.data.data()), image.data.bytes());
  });
}

}  // namespace matlens
