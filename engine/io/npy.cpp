#include "engine/io/npy.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/shape_text.h"
#include "engine/core/text.h"
#include "engine/platform/atomic_file.h"

namespace matlens {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::uint32_t maxHeaderBytes = 1 << 16;

/// The ml_dtypes package saves bfloat16 as two raw bytes, "V2".
constexpr std::array<std::string_view, allDTypes.size()> typeCodes{"f4", "f8", "f2",
                                                                   "V2", "c8", "c16"};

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
  if (const auto* found = std::ranges::find(typeCodes, code); found != typeCodes.end()) {
    file.dtype = allDTypes[found - typeCodes.begin()];
    file.elementBytes = traits(*file.dtype).bytes;
    return {};
  }
  if (code.size() == 2 && code.find_first_of("iub") == 0 && code.find_first_of("1248") == 1) {
    file.isSigned = code[0] == 'i';
    file.elementBytes = code[1] - '0';
    return {};
  }
  return fail(ErrorCode::BadFile, "it holds {}. Save it with np.save(path, x.astype(np.float32)).",
              code == "O"
                  ? "pickled Python objects, which are never loaded"
                  : fmt::format("the type '{}', which is not supported", code.substr(0, 16)));
}

Result<std::string> readHeader(std::istream& in) {
  std::string start(8, '\0');
  in.read(start.data(), std::ssize(start));
  if (start.starts_with("PK")) {
    return fail(ErrorCode::BadFile,
                "it is an archive (.npz or .pt). Save one array with np.save(path, x).");
  }
  if (!start.starts_with(magic)) {
    return fail(ErrorCode::BadFile, "it is not a .npy file. Save the array with np.save(path, x).");
  }
  const int version = static_cast<unsigned char>(start[magic.size()]);
  if (version < 1 || version > 3) {
    return fail(ErrorCode::BadFile, "it has .npy version {}; 1 to 3 are known.", version);
  }
  std::uint32_t length = 0;
  in.read(reinterpret_cast<char*>(&length), version == 1 ? 2 : 4);
  if (length > maxHeaderBytes) {
    return fail(ErrorCode::BadFile, "its header claims to be {} long.", formatBytes(length));
  }
  std::string header(length, '\0');
  if (!in.read(header.data(), length))
    return fail(ErrorCode::BadFile, "it ends inside its header.");
  return header;
}

Result<TensorFile> describe(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t fileBytes = std::filesystem::file_size(path, error);
  if (error) return fail(ErrorCode::BadFile, "{}.", error.message());
  std::ifstream in(path, std::ios::binary);
  if (!in) return fail(ErrorCode::BadFile, "{}.", std::generic_category().message(errno));

  TensorFile file;
  file.path = path;
  file.modified = std::filesystem::last_write_time(path, error);
  MATLENS_TRY(const std::string header, readHeader(in));
  file.offset = in.tellg();
  MATLENS_CHECK(readType(after(header, "descr"), file));

  const std::string_view order = after(header, "fortran_order");
  const std::string_view sizes = after(header, "shape");
  file.columnMajor = order.starts_with("True");
  if (!(file.columnMajor || order.starts_with("False")) || !sizes.starts_with('(') ||
      sizes.find(')') == std::string_view::npos) {
    return fail(ErrorCode::BadFile, "its header is damaged.");
  }
  Dimensions none;
  const auto shape = parseShape(sizes.substr(0, sizes.find(')') + 1), none);
  if (!shape)
    return fail(ErrorCode::BadFile, "its header has a bad shape. {}", shape.error().message);
  file.shape = shape->sizes;

  const Index needed = elementCount(file.shape) * file.elementBytes;
  const Index present = static_cast<Index>(fileBytes) - file.offset;
  if (present < needed) {
    return fail(ErrorCode::BadFile, "it is cut short: the shape {} needs {}, but it holds {}.",
                formatShape(file.shape), countOf(needed, "byte"), formatCount(present));
  }
  return file;
}

std::string headerFor(DType type, const Shape& shape) {
  std::string text = fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 typeCodes[static_cast<size_t>(type)], fmt::join(shape, ", "),
                                 shape.size() == 1 ? "," : "");
  constexpr Index prefixBytes = 10;
  text.resize(roundUp(prefixBytes + std::ssize(text) + 1, 64) - prefixBytes - 1, ' ');
  text += '\n';
  return std::string(magic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

void writeAsFloat(std::ostream& out, const Tensor& tensor) {
  constexpr Index chunk = 1 << 14;
  std::vector<double> wide;
  for (Index first = 0; first < tensor.size() && out; first += chunk) {
    wide.resize(std::min(chunk, tensor.size() - first));
    tensor.read(first, 1, std::ssize(wide), wide.data());
    const std::vector<float> narrow(wide.begin(), wide.end());
    out.write(reinterpret_cast<const char*>(narrow.data()), std::ssize(narrow) * 4);
  }
}

}  // namespace

Result<TensorFile> openNpy(const std::filesystem::path& path) {
  auto file = describe(path);
  if (!file)
    return fail(ErrorCode::BadFile, "Cannot read {}: {}", path.string(), file.error().message);
  return file;
}

Result<void> saveNpy(const std::filesystem::path& path, const Tensor& tensor) {
  return writeFile(path, [&](std::ostream& out) {
    if (tensor.dtype() == DType::BF16) {
      writeAsFloat(out << headerFor(DType::F32, tensor.shape()), tensor);
    } else {
      out << headerFor(tensor.dtype(), tensor.shape());
      out.write(reinterpret_cast<const char*>(tensor.data()), tensor.bytes());
    }
  });
}

}  // namespace matlens
