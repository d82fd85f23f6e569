#include "engine/models/model_products.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/io/open.h"
#include "engine/models/architectures.h"
#include "engine/plan/inference.h"
#include "engine/plan/parse_problem.h"
#include "engine/report/table.h"

namespace matlens {
namespace {

/// Checkpoints put a prefix such as `transformer.` or `bert.` before the names, or leave it out.
std::string findWeight(std::span<const TensorFile> weights, const LayerProduct& product,
                       const Shape& shape, Index layer) {
  for (const std::string& pattern : product.weights) {
    const std::string name = replaceAll(pattern, "#", std::to_string(layer)) + ".weight";
    for (const TensorFile& file : weights) {
      if (file.shape == shape && file.dtype &&
          (file.name == name || file.name.ends_with("." + name))) {
        return file.path.string() + ":" + file.name;
      }
    }
  }
  return {};
}

Result<ModelTable> tabulate(const Model& model, const Workload& workload, Phase phase,
                            std::span<const TensorFile> weights) {
  ModelTable table{.phase = phase};
  for (LayerProduct& step : layerProducts(model, phase, workload.sequence)) {
    ProblemText& text = step.text;
    text.dtype = traits(workload.dtype.value_or(model.dtype)).name;
    text.dimensions = fmt::format("batch={}", workload.batch);
    if ((text.a + text.b).find("seq") != std::string::npos)
      text.dimensions += fmt::format(", seq={}", workload.sequence);
    MATLENS_TRY(const Problem problem, inField("", parseProblem(text)));
    MATLENS_TRY(const Plan plan, infer(problem).plan);
    const std::string weight = findWeight(weights, step, problem.b.shape, workload.layer);
    if (!weight.empty()) text.b = weight;
    const auto count = static_cast<double>(step.count);
    table.products.push_back({step.name, step.count, text, problem.a.shape, problem.b.shape,
                              plan.shape, weight, count * plan.flop, count * plan.bytes});
    table.flop += count * plan.flop;
    table.bytes += count * plan.bytes;
  }
  return table;
}

}  // namespace

ModelTable::Row ModelTable::headings() {
  return {"Product", "A", "B", "Heads", "Times", "FLOP", "Bytes", "FLOP/byte", "Share"};
}

ModelTable::Row ModelTable::row(const ModelProduct& product) const {
  const ProblemText& text = product.text;
  return {product.name,
          formatShape(product.a),
          formatShape(product.b) + (text.transposeB ? "ᵀ" : ""),
          text.heads + (text.kvHeads.empty() ? "" : " / " + text.kvHeads),
          formatCount(product.count),
          formatFlop(product.flop),
          formatBytes(product.bytes),
          formatNumber(product.flop / product.bytes),
          fmt::format("{:.1f}%", 100 * product.flop / flop)};
}

std::string ModelTable::totals() const {
  return fmt::format("{} · {} · {} FLOP per byte", formatFlop(flop), formatBytes(bytes),
                     formatNumber(flop / bytes));
}

std::vector<TensorFile> findWeights(const Model& model) {
  std::vector<TensorFile> weights;
  std::error_code ignored;
  const auto addAll = [&](const std::filesystem::path& path) {
    for (const Member& member : listTensors(path).value_or(Contents())) {
      if (member.tensor) weights.push_back(*member.tensor);
    }
  };
  // Where there is an index, other files may be left over from another version.
  if (!model.folder.empty()) addAll(model.folder / "model.safetensors.index.json");
  if (!weights.empty()) return weights;
  for (const auto& entry : std::filesystem::directory_iterator(model.folder, ignored)) {
    if (entry.path().extension() == ".safetensors") addAll(entry.path());
  }
  std::ranges::stable_sort(weights, {}, &TensorFile::path);
  return weights;
}

Result<std::vector<ModelTable>> listProducts(const Model& model, const Workload& workload,
                                             std::span<const TensorFile> weights) {
  std::vector<ModelTable> tables;
  for (const Phase phase : {Phase::Prefill, Phase::Decode}) {
    MATLENS_TRY(ModelTable table, tabulate(model, workload, phase, weights));
    if (!table.products.empty()) tables.push_back(std::move(table));
  }
  return tables;
}

std::string describeModel(const Model& model) {
  return fmt::format(
      "{} · {}{} · width {} · {} of {}{}", model.type, countOf(model.layers, "layer"),
      model.decoderLayers > 0 ? fmt::format(" and {} in the decoder", model.decoderLayers) : "",
      model.width, countOf(model.heads, "head"), model.headSize,
      model.kvHeads != model.heads ? ", " + countOf(model.kvHeads, "key/value head") : "");
}

std::vector<std::string> modelNotes(const Model& model, const Workload& workload) {
  std::vector<std::string> notes = model.notes;
  if (model.family == Family::Vit) {
    notes.push_back(
        fmt::format("The sequence is the image's {} patches and one class token.", model.patches));
  } else if (model.positions && workload.sequence > *model.positions) {
    notes.push_back(fmt::format("The model was made for sequences of up to {}.",
                                formatCount(*model.positions)));
  }
  if (model.decodes())
    notes.emplace_back(
        "Attention is counted in full, although a causal mask lets a kernel skip half of it in "
        "prefill.");
  return notes;
}

std::string toCsv(std::span<const ModelTable> tables) {
  std::string csv = "phase,product,a,b,out,times,flop,bytes,arguments\n";
  for (const ModelTable& table : tables) {
    for (const ModelProduct& product : table.products) {
      csv += fmt::format("{},{},{},{},{},{},{:.0f},{:.0f},{}\n",
                         phaseNames[static_cast<size_t>(table.phase)], csvText(product.name),
                         csvText(formatShape(product.a)), csvText(formatShape(product.b)),
                         csvText(formatShape(product.out)), product.count, product.flop,
                         product.bytes, csvText(toArguments(product.text)));
    }
  }
  return csv;
}

}  // namespace matlens
