#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/terminal.h"
#include "engine/core/number_text.h"
#include "engine/models/model_products.h"

namespace matlens {
namespace {

Result<Workload> readWorkload(const Arguments& arguments, const Model& model) {
  Workload workload;
  const auto read = [&](const std::string& name, Index lowest, Index highest,
                        Index& value) -> Result<void> {
    if (!arguments.values.contains(name)) return {};
    MATLENS_TRY(value, inField(name, parseInteger(arguments.value(name), lowest, highest)));
    return {};
  };
  MATLENS_CHECK(read("batch", 1, maxModelBatch, workload.batch));
  MATLENS_CHECK(read("seq", 1, maxModelSequence, workload.sequence));
  MATLENS_CHECK(read("layer", 0, std::max(model.layers, model.decoderLayers) - 1, workload.layer));
  if (arguments.values.contains("dtype")) {
    MATLENS_TRY(workload.dtype, inField("dtype", parseDType(arguments.value("dtype"))));
  }
  return workload;
}

Json tableToJson(const ModelTable& table) {
  Json products = Json::array();
  for (const ModelProduct& product : table.products) {
    products.push_back({{"name", product.name},
                        {"a", product.a},
                        {"b", product.b},
                        {"shape", product.out},
                        {"times", product.count},
                        {"flop", product.flop},
                        {"bytes", product.bytes},
                        {"weight", product.weight.empty() ? Json() : Json(product.weight)},
                        {"arguments", toArguments(product.text)}});
  }
  return {{"flop", table.flop}, {"bytes", table.bytes}, {"products", products}};
}

std::string tableText(const ModelTable& table) {
  const auto cells = [](const ModelTable::Row& row) { return std::vector(row.begin(), row.end()); };
  std::vector<std::vector<std::string>> rows{cells(ModelTable::headings())};
  for (const ModelProduct& product : table.products) rows.push_back(cells(table.row(product)));
  return fmt::format("\n{}: {}\n{}",
                     table.phase == Phase::Prefill ? "Prefill" : "Decode, for one token",
                     table.totals(), formatColumns(rows));
}

std::string commandsText(const ModelTable& table) {
  std::string text;
  for (const ModelProduct& product : table.products) {
    text += fmt::format("matlens-cli run {}  # {}: {}\n", toArguments(product.text),
                        phaseNames[static_cast<size_t>(table.phase)], product.name);
  }
  return text;
}

Result<void> execute(const Arguments& arguments, Answer& answer) {
  MATLENS_TRY(const Model model, openModel(arguments.value("CONFIG")));
  MATLENS_TRY(const Workload workload, readWorkload(arguments, model));
  const std::vector<TensorFile> weights = findWeights(model);
  MATLENS_TRY(const std::vector<ModelTable> tables, listProducts(model, workload, weights));
  const std::vector<std::string> notes = modelNotes(model, workload);
  const std::string_view dtype = traits(workload.dtype.value_or(model.dtype)).longName;
  answer.json = {{"model_type", model.type},
                 {"dtype", dtype},
                 {"notes", notes},
                 {"prefill", nullptr},
                 {"decode", nullptr}};
  for (const ModelTable& table : tables)
    answer.json[std::string(phaseNames[static_cast<size_t>(table.phase)])] = tableToJson(table);

  if (arguments.values.contains("csv")) {
    answer.text = toCsv(tables);
  } else if (arguments.values.contains("commands")) {
    for (const ModelTable& table : tables) answer.text += commandsText(table);
  } else {
    answer.text = fmt::format(
        "{}\nBatch {}{} · {}\n", describeModel(model), workload.batch,
        model.family == Family::Vit ? "" : fmt::format(" · sequence {}", workload.sequence), dtype);
    for (const ModelTable& table : tables) answer.text += tableText(table);
    answer.text += "\n";
    for (const std::string& note : notes) answer.text += note + "\n";
    answer.text +=
        fmt::format("Add --commands for the lines that time and verify each product{}.\n",
                    weights.empty() ? "" : " on the model's own weights");
  }
  return {};
}

}  // namespace

Command modelCommand() {
  return {.name = "model",
          .help = "List the matrix products of a Hugging Face model, with FLOPs and bytes",
          .options = {{"CONFIG", "",
                       fmt::format("A config.json, its folder, or one of {}",
                                   fmt::join(presetNames(), ", ")),
                       true},
                      {"batch", "N", "Sequences at once (1)"},
                      {"seq", "N", "Tokens in each sequence (128)"},
                      {"dtype", "X", "f32, f64, f16 or bf16 (that of the config, or f32)"},
                      {"layer", "N",
                       "Whose weights the commands use, if they lie beside the config (0)"},
                      {"commands", "", "Print a `run` command for each product instead"},
                      {"csv", "", "Print the tables as CSV instead"}},
          .execute = execute};
}

}  // namespace matlens
