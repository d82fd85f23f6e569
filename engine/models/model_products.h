#pragma once

#include "engine/io/tensor_file.h"
#include "engine/models/model.h"
#include "engine/problem/problem_text.h"

namespace matlens {

/// Prefill reads a whole sequence. Decode adds its last token, with the others' keys and values
/// in a cache.
enum class Phase { Prefill, Decode };
inline constexpr std::array<std::string_view, 2> phaseNames{"prefill", "decode"};

inline constexpr Index maxModelBatch = 1 << 16;
inline constexpr Index maxModelSequence = 1 << 21;

struct Workload {
  Index batch = 1;
  Index sequence = 128;  ///< An image model has its own.
  std::optional<DType> dtype;
  Index layer = 0;  ///< Whose weights the problems use.
};

/// One product, which the model computes `count` times.
struct ModelProduct {
  std::string name;
  Index count = 1;
  ProblemText text;
  Shape a, b, out;
  std::string weight;  ///< The operand that opens B from the model's own file, if that was found.
  double flop = 0, bytes = 0;  ///< Of all `count`.
};

struct ModelTable {
  enum Column { Name, A, B, Heads, Count, Flop, Bytes, Intensity, Share, ColumnCount };
  using Row = std::array<std::string, ColumnCount>;

  Phase phase = Phase::Prefill;
  std::vector<ModelProduct> products;
  double flop = 0, bytes = 0;

  static Row headings();
  Row row(const ModelProduct& product) const;
  std::string totals() const;
};

/// The tensors in the .safetensors files beside a model's config.
std::vector<TensorFile> findWeights(const Model& model);

/// Prefill, and then decode if the model decodes.
Result<std::vector<ModelTable>> listProducts(const Model& model, const Workload& workload,
                                             std::span<const TensorFile> weights = {});

/// "gpt2 · 12 layers · width 768 · 12 heads of 64"
std::string describeModel(const Model& model);
/// What the tables leave out or assume.
std::vector<std::string> modelNotes(const Model& model, const Workload& workload);
/// With unrounded numbers.
std::string toCsv(std::span<const ModelTable> tables);

}  // namespace matlens
