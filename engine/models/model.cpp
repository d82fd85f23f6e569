#include "engine/models/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "engine/core/text.h"
#include "engine/io/read_file.h"

namespace matlens {
namespace fs = std::filesystem;
namespace {

using Json = nlohmann::json;

constexpr Index maxConfigBytes = 16'000'000;
constexpr Index maxSize = 1 << 24;

constexpr auto families =
    std::to_array<std::pair<std::string_view, Family>>({{"bert", Family::Bert},
                                                        {"roberta", Family::Bert},
                                                        {"xlm-roberta", Family::Bert},
                                                        {"distilbert", Family::DistilBert},
                                                        {"vit", Family::Vit},
                                                        {"gpt2", Family::Gpt2},
                                                        {"llama", Family::Llama},
                                                        {"mistral", Family::Llama},
                                                        {"qwen2", Family::Llama},
                                                        {"qwen3", Family::Llama},
                                                        {"gemma", Family::Llama},
                                                        {"t5", Family::T5},
                                                        {"mt5", Family::T5}});

/// What transformers takes for a key that is left out, where that is not the obvious value.
struct Defaults {
  std::string_view type;
  std::optional<Index> kvHeads, headSize, window;
};

constexpr auto ownDefaults = std::to_array<Defaults>(
    {{"mistral", 8, {}, 4096}, {"qwen2", 32}, {"qwen3", 32, 128}, {"gemma", 16, 256}});

constexpr auto presets = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"gpt2", R"({"model_type": "gpt2", "n_embd": 768, "n_head": 12, "n_layer": 12,
                 "n_positions": 1024, "vocab_size": 50257})"},
     {"bert-base", R"({"model_type": "bert", "architectures": ["BertForMaskedLM"],
                      "hidden_size": 768, "intermediate_size": 3072, "num_attention_heads": 12,
                      "num_hidden_layers": 12, "max_position_embeddings": 512, "vocab_size": 30522})"},
     {"vit-base", R"({"model_type": "vit", "architectures": ["ViTForImageClassification"],
                     "hidden_size": 768, "intermediate_size": 3072, "num_attention_heads": 12,
                     "num_hidden_layers": 12, "image_size": 224, "patch_size": 16, "num_labels": 1000})"},
     {"t5-small", R"({"model_type": "t5", "d_model": 512, "d_ff": 2048, "d_kv": 64, "num_heads": 8,
                     "num_layers": 6, "vocab_size": 32128})"},
     {"smollm2-135m", R"({"model_type": "llama", "hidden_size": 576, "intermediate_size": 1536,
                         "num_attention_heads": 9, "num_key_value_heads": 3, "num_hidden_layers": 30,
                         "max_position_embeddings": 8192, "vocab_size": 49152, "dtype": "bfloat16"})"},
     {"llama-3-8b", R"({"model_type": "llama", "hidden_size": 4096, "intermediate_size": 14336,
                       "num_attention_heads": 32, "num_key_value_heads": 8, "num_hidden_layers": 32,
                       "max_position_embeddings": 8192, "vocab_size": 128256, "dtype": "bfloat16"})"}});

/// Reads fields, and remembers the first that is missing or wrong.
class Config {
 public:
  explicit Config(const Json& json) : json_(json) {}

  const Json* find(const char* key) const {
    const auto found = json_.find(key);
    return found == json_.end() || found->is_null() ? nullptr : &*found;
  }

  /// Of a list, the first.
  std::string text(const char* key) const {
    const Json* value = find(key);
    if (value != nullptr && value->is_array() && !value->empty()) value = &value->front();
    return value != nullptr && value->is_string() ? value->get<std::string>() : "";
  }

  bool isSet(const char* key) const { return find(key) != nullptr && *find(key) == true; }

  Index size(const char* key, std::optional<Index> absent = {}) {
    const Json* value = find(key);
    if (value == nullptr && absent) return *absent;
    const double number = value != nullptr && value->is_number() ? value->get<double>() : 0;
    if (number >= 1 && number <= maxSize && number == std::floor(number))
      return static_cast<Index>(number);
    refuse(value == nullptr
               ? fmt::format("it has no \"{}\".", key)
               : fmt::format("\"{}\" must be a whole number from 1 to {}, without quotes.", key,
                             formatCount(maxSize)));
    return 1;
  }

  /// A null means none, whatever holds for a key that is `absent`.
  std::optional<Index> optionalSize(const char* key, std::optional<Index> absent = {}) {
    if (!json_.contains(key)) return absent;
    return find(key) != nullptr ? std::optional(size(key)) : std::nullopt;
  }

  void refuse(const std::string& reason) {
    if (fault.empty()) fault = reason;
  }

  std::string fault;

 private:
  const Json& json_;
};

void readSizes(Config& config, Model& model) {
  struct Keys {
    const char *width, *heads, *layers, *inner, *positions;
  };
  const Keys keys =
      model.family == Family::Gpt2 ? Keys{"n_embd", "n_head", "n_layer", "n_inner", "n_positions"}
      : model.family == Family::T5
          ? Keys{"d_model", "num_heads", "num_layers", "d_ff", "n_positions"}
      : model.family == Family::DistilBert
          ? Keys{"dim", "n_heads", "n_layers", "hidden_dim", "max_position_embeddings"}
          : Keys{"hidden_size", "num_attention_heads", "num_hidden_layers", "intermediate_size",
                 "max_position_embeddings"};
  model.width = config.size(keys.width);
  model.kvHeads = model.heads = config.size(keys.heads);
  model.layers = config.size(keys.layers);
  model.innerWidth = model.family == Family::Gpt2 ? config.size(keys.inner, 4 * model.width)
                                                  : config.size(keys.inner);
  model.positions = config.optionalSize(keys.positions);

  std::optional<Index> headSize;
  if (model.family == Family::T5) {
    headSize = config.size("d_kv");
    model.decoderLayers = config.size("num_decoder_layers", model.layers);
    const std::string activation = config.text("feed_forward_proj");
    model.gated = activation.empty() ? model.type == "mt5" : activation.starts_with("gated");
  } else if (model.family == Family::Llama) {
    const auto* own = std::ranges::find(ownDefaults, model.type, &Defaults::type);
    const Defaults defaults = own != ownDefaults.end() ? *own : Defaults();
    headSize = config.optionalSize("head_dim", defaults.headSize);
    model.kvHeads =
        config.optionalSize("num_key_value_heads", defaults.kvHeads).value_or(model.heads);
    model.gated = true;
    if (defaults.window) model.window = config.optionalSize("sliding_window", defaults.window);
  } else if (model.family == Family::Vit) {
    const Index side = config.size("patch_size"), across = config.size("image_size") / side;
    model.patches = across * across;
    model.patchSize = std::min(side * side, maxSize + 1) * config.size("num_channels", 3);
    if (across == 0 || std::max(model.patches, model.patchSize) > maxSize)
      config.refuse("its patches do not fit its images.");
  }
  model.headSize = headSize.value_or(model.width / model.heads);
  if (!headSize && model.width % model.heads != 0) {
    config.refuse(fmt::format("{} heads do not divide the width {}.", model.heads, model.width));
  }
  if (model.heads % model.kvHeads != 0) {
    config.refuse(
        fmt::format("{} key/value heads do not divide {} heads.", model.kvHeads, model.heads));
  }
}

void readTask(Config& config, Model& model) {
  const std::string name = config.text("architectures");
  const auto is = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings,
                               [&](std::string_view ending) { return name.ends_with(ending); });
  };
  const Json* labels = config.find("id2label");
  model.outputs =
      config.size("num_labels", labels != nullptr ? std::max<Index>(std::ssize(*labels), 1) : 2);
  if (model.decodes()
          ? name.empty() || is({"ForCausalLM", "LMHeadModel", "ForConditionalGeneration"})
          : is({"ForMaskedLM"})) {
    model.task = Task::Vocabulary;
    model.outputs = config.size("vocab_size");
  } else if (model.decodes() && is({"Model"})) {
    if (name.ends_with("EncoderModel")) model.decoderLayers = 0;
  } else if (!model.decodes() && is({"ForSequenceClassification", "ForImageClassification"})) {
    model.task = Task::ClassifySequence;
  } else if (!model.decodes() && is({"ForTokenClassification", "ForQuestionAnswering"})) {
    model.task = Task::ClassifyTokens;
  } else if (name.empty() || is({"Model"})) {
    model.task = model.family == Family::DistilBert ? Task::None : Task::Pooling;
  } else {
    model.notes.push_back(fmt::format(
        "The products that {} adds on top of the layers are not counted.", excerpt(name, 64)));
  }
}

}  // namespace

Result<Model> parseModel(std::string_view text) {
  Json json;
  try {
    // Python writes these, although JSON has none of them.
    std::string plain(text);
    for (const std::string_view word : {"NaN", "-Infinity", "Infinity"})
      plain = replaceAll(std::move(plain), word, "null");
    json = Json::parse(plain, nullptr, true, true);
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    return fail(ErrorCode::BadFile, "it is not JSON: {}",
                excerpt(reason.substr(reason.find(' ') + 1), 160));
  }
  Config config(json);
  Model model{.type = lowerCase(trimmed(config.text("model_type")))};
  const auto* known =
      std::ranges::find(families, model.type, [](const auto& entry) { return entry.first; });
  if (known == families.end()) {
    std::vector<std::string_view> types;
    for (const auto& [type, family] : families) types.push_back(type);
    return fail(ErrorCode::BadFile, "{}. These are known: {}.",
                model.type.empty()
                    ? "it has no \"model_type\", so it is not a model's config.json"
                    : fmt::format("the architecture '{}' is not known, and Matlens does not guess",
                                  excerpt(model.type)),
                fmt::join(types, ", "));
  }
  model.family = known->second;
  readSizes(config, model);
  readTask(config, model);
  for (const char* key : {"add_cross_attention", "use_sliding_window"}) {
    if (config.isSet(key))
      config.refuse(fmt::format("\"{}\" changes its products in a way that is not known.", key));
  }
  if (!config.fault.empty()) return fail(ErrorCode::BadFile, "{}", config.fault);
  model.dtype = parseDType(config.text(config.find("dtype") != nullptr ? "dtype" : "torch_dtype"))
                    .value_or(DType::F32);
  if (config.find("quantization_config") != nullptr) {
    model.notes.emplace_back("The model is quantised. Bytes are counted as if it were not.");
  }
  return model;
}

std::vector<std::string_view> presetNames() {
  std::vector<std::string_view> names;
  for (const auto& [name, config] : presets) names.push_back(name);
  return names;
}

Result<Model> openModel(const std::string& source) {
  std::error_code ignored;
  fs::path path = source;
  if (fs::is_directory(path, ignored)) path /= "config.json";
  if (source.ends_with(".safetensors") || source.ends_with(".index.json"))
    path.replace_filename("config.json");
  if (!fs::exists(path, ignored)) {
    for (const auto& [name, config] : presets) {
      if (name != lowerCase(trimmed(source))) continue;
      MATLENS_TRY(Model model, parseModel(config));
      model.name = name;
      return model;
    }
    return fail(ErrorCode::BadFile, "{} is neither a file nor a preset. The presets are {}.",
                path.string(), fmt::join(presetNames(), ", "));
  }
  auto model = readText(path, maxConfigBytes).and_then(parseModel);
  if (!model)
    return fail(ErrorCode::BadFile, "Cannot use {}: {}", path.string(), model.error().message);
  model->folder = path.has_parent_path() ? path.parent_path() : ".";
  model->name = path.filename() == "config.json"
                    ? fs::weakly_canonical(model->folder, ignored).filename().string()
                    : path.stem().string();
  return model;
}

}  // namespace matlens
