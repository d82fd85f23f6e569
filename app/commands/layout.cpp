#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/commands/planned.h"
#include "engine/core/number_text.h"
#include "engine/plan/memory_layout.h"

namespace matlens {
namespace {

Result<Index> position(const Arguments& arguments, const std::string& name, Index count) {
  const std::string text = arguments.value(name);
  return text.empty() ? 0 : inField(name, parseInteger(text, 0, count - 1));
}

Result<void> execute(const Arguments& arguments, Answer& answer) {
  MATLENS_TRY(const Planned planned, plan(arguments.problem, answer));
  const Plan& product = *planned.inference.plan;
  answer.json = {{"tensors", Json::array()}};
  if (!hasMemory(product)) {
    answer.text += "A tensor is empty, so the product reads no memory.\n";
    return {};
  }
  const std::string partName = arguments.value("part");
  MATLENS_TRY(const Part part,
              inField("part", parseChoice<Part>(partName.empty() ? "sum" : partName, partNames)));
  MATLENS_TRY(const Index item, position(arguments, "item", product.items()));
  MATLENS_TRY(const Index row, position(arguments, "row", product.out.rows));
  MATLENS_TRY(const Index column, position(arguments, "column", product.out.columns));
  for (const TensorLayout& tensor :
       memoryLayout(planned.problem, product, item, {Matrix::Out, row, column}, part)) {
    const Footprint& footprint = tensor.footprint;
    answer.json["tensors"].push_back({{"name", tensor.name},
                                      {"shape", tensor.shape},
                                      {"strides", tensor.strides},
                                      {"selection", tensor.subscript},
                                      {"first", footprint.first},
                                      {"runs", footprint.runs},
                                      {"length", footprint.length},
                                      {"stride", footprint.stride},
                                      {"cache_lines", footprint.cacheLines(tensor.elementBytes)}});
    answer.text += fmt::format("{} {}, strides {}\n  {}\n  {}  {}\n", tensor.name,
                               formatShape(tensor.shape), formatShape(tensor.strides),
                               tensor.stridesText, tensor.subscript, tensor.footprintText);
  }
  return {};
}

}  // namespace

Command layoutCommand() {
  return {
      .name = "layout",
      .help = "Show the strides, and where a row, column or head lies in memory",
      .takes = Takes::Problem,
      .options = {{"part", "NAME", "sum, row, column, head or item, around a cell of Out (sum)"},
                  {"item", "N", "The cell's batch item, counted flat (0)"},
                  {"row", "N", "The cell's row (0)"},
                  {"column", "N", "The cell's column (0)"}},
      .execute = execute};
}

}  // namespace matlens
