#pragma once

#include <filesystem>
#include <optional>

#include "engine/core/dtype.h"

// Transformer models, as Hugging Face's config.json describes them.
namespace matlens {

enum class Family { Bert, DistilBert, Vit, Gpt2, Llama, T5 };

/// What stands on top of the layers.
enum class Task { None, Pooling, Vocabulary, ClassifySequence, ClassifyTokens };

struct Model {
  std::string name;
  std::string type;  ///< The config's `model_type`.
  Family family = Family::Llama;
  Task task = Task::None;
  DType dtype = DType::F32;
  std::filesystem::path folder;  ///< Where its weights may be. Empty for a preset.

  Index width = 0, innerWidth = 0;
  Index heads = 0, kvHeads = 0, headSize = 0;
  Index layers = 0;
  Index decoderLayers = 0;           ///< T5 only.
  bool gated = false;                ///< The feed-forward part has two input projections.
  Index outputs = 0;                 ///< The size of the vocabulary, or the number of labels.
  Index patches = 0, patchSize = 0;  ///< ViT only; the second counts all channels.
  std::optional<Index> positions;    ///< The longest sequence that it was made for.
  std::optional<Index> window;       ///< The most keys that it keeps in its cache.
  std::vector<std::string> notes;

  bool decodes() const { return family >= Family::Gpt2; }
};

/// Refuses an architecture that it does not know.
Result<Model> parseModel(std::string_view config);

std::vector<std::string_view> presetNames();

/// A preset's name, a config.json, the folder that holds one, or the weights beside one.
Result<Model> openModel(const std::string& source);

}  // namespace matlens
