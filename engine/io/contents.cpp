#include "engine/io/contents.h"

#include <algorithm>

#include "engine/core/text.h"

namespace matlens {

Result<void> setElementType(std::string_view name, TensorFile& file) {
  const std::string lower = lowerCase(trimmed(name));
  const auto set = [&](Encoding encoding, Index bytes, std::optional<DType> type = {}) {
    file.encoding = encoding;
    file.elementBytes = bytes;
    file.dtype = type;
    return Result<void>();
  };
  if (const auto type = parseDType(lower))
    return set(Encoding::Floating, traits(*type).bytes, *type);
  if (lower == "bool") return set(Encoding::Unsigned, 1);
  if (lower == "f8_e4m3" || lower == "e4m3") return set(Encoding::E4M3, 1, DType::BF16);
  if (lower == "f8_e5m2" || lower == "e5m2") return set(Encoding::E5M2, 1, DType::BF16);
  for (const Index bytes : {1, 2, 4, 8}) {
    const std::string bits = std::to_string(8 * bytes);
    if (lower == "i" + bits || lower == "int" + bits) return set(Encoding::Signed, bytes);
    if (lower == "u" + bits || lower == "uint" + bits) return set(Encoding::Unsigned, bytes);
  }
  return fail(ErrorCode::BadFile,
              "the type '{}' is not supported. These are: f32, f64, f16, bf16, c64, c128, e4m3, "
              "e5m2, int8 to int64 and uint8 to uint64.",
              excerpt(name));
}

std::string elementTypeName(const TensorFile& file) {
  if (file.encoding == Encoding::E4M3) return "float8_e4m3";
  if (file.encoding == Encoding::E5M2) return "float8_e5m2";
  if (file.dtype) return std::string(traits(*file.dtype).longName);
  return fmt::format("{}int{}", file.encoding == Encoding::Signed ? "" : "u",
                     8 * file.elementBytes);
}

Result<void> checkLength(const TensorFile& file, Index present) {
  if (present >= file.storedBytes()) return {};
  return fail(ErrorCode::BadFile, "it is cut short: the shape {} needs {}, but it holds {}.",
              formatShape(file.shape), countOf(file.storedBytes(), "byte"),
              formatCount(std::max<Index>(present, 0)));
}

std::string excerpt(std::string_view text, size_t length) {
  if (text.size() > length) {
    while (length > 0 && (text[length] & 0xc0) == 0x80) --length;  // Not inside a UTF-8 letter.
  }
  std::string part(text.substr(0, length));
  std::ranges::replace_if(part, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text.size() > length ? part + "…" : part;
}

}  // namespace matlens
