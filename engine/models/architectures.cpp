#include "engine/models/architectures.h"

#include <fmt/format.h>

namespace matlens {
namespace {

/// What a checkpoint calls the weights of one layer, after the layer's own prefix.
struct WeightNames {
  std::string_view query, key, value, output, gate, up, down;
};

class Builder {
 public:
  Builder(const Model& model, Phase phase, Index sequence)
      : model_(model),
        decoding_(phase == Phase::Decode),
        tokens_(decoding_ ? "1" : "seq"),
        keys_(decoding_ && model.window && *model.window < sequence ? std::to_string(*model.window)
                                                                    : "seq") {}

  std::vector<LayerProduct> build() {
    switch (model_.family) {
      case Family::Bert:
        layers("encoder.layer.#.",
               {"attention.self.query", "attention.self.key", "attention.self.value",
                "attention.output.dense", "", "intermediate.dense", "output.dense"});
        break;
      case Family::DistilBert:
        layers("transformer.layer.#.", {"attention.q_lin", "attention.k_lin", "attention.v_lin",
                                        "attention.out_lin", "", "ffn.lin1", "ffn.lin2"});
        break;
      case Family::Vit:
        tokens_ = std::to_string(model_.patches);
        linear("Patch embedding", model_.patchSize, model_.width, {});
        keys_ = tokens_ = std::to_string(model_.patches + 1);
        layers("encoder.layer.#.",
               {"attention.attention.query", "attention.attention.key", "attention.attention.value",
                "attention.output.dense", "", "intermediate.dense", "output.dense"});
        break;
      case Family::Gpt2:
        layers("h.#.", {"attn.c_attn", "", "", "attn.c_proj", "", "mlp.c_fc", "mlp.c_proj"});
        break;
      case Family::Llama:
        layers("layers.#.", {"self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj",
                             "self_attn.o_proj", "mlp.gate_proj", "mlp.up_proj", "mlp.down_proj"});
        break;
      case Family::T5:
        encoderAndDecoder();
        break;
    }
    task();
    return products_;
  }

 private:
  Index queryWidth() const { return model_.heads * model_.headSize; }
  Index keyWidth() const { return model_.kvHeads * model_.headSize; }

  void add(std::string_view name, ProblemText text, std::vector<std::string> weights = {}) {
    for (std::string& weight : weights) weight.insert(0, prefix_);
    std::string title(name);
    if (!stage_.empty())
      title = stage_ + " " + static_cast<char>(title[0] - 'A' + 'a') + title.substr(1);
    products_.push_back({title, count_, std::move(text), std::move(weights)});
  }

  /// Without `tokens_`, on one token of each sequence.
  void linear(std::string_view name, Index in, Index out,
              std::initializer_list<std::string_view> weights) {
    // Linear stores its weight as [out, in], and the Conv1D of GPT-2's layers as [in, out].
    const bool inFirst = model_.family == Family::Gpt2 && !prefix_.empty();
    add(name,
        {.a = fmt::format("batch, {}{}{}", tokens_, tokens_.empty() ? "" : ", ", in),
         .b = fmt::format("{}, {}", inFirst ? in : out, inFirst ? out : in),
         .transposeB = !inFirst},
        {weights.begin(), weights.end()});
  }

  void keysAndValues(const WeightNames& names) {
    linear("Key", model_.width, keyWidth(), {names.key});
    linear("Value", model_.width, keyWidth(), {names.value});
  }

  void attend(const WeightNames& names) {
    ProblemText text{
        .a = fmt::format("batch, {}, {}*{}", tokens_, model_.heads, model_.headSize),
        .b = fmt::format("batch, {}, {}*{}", keys_, model_.kvHeads, model_.headSize),
        .heads = std::to_string(model_.heads),
        .kvHeads = model_.kvHeads != model_.heads ? std::to_string(model_.kvHeads) : ""};
    ProblemText scores = text;
    scores.transposeB = true;
    if (model_.family != Family::T5) scores.alpha = fmt::format("1/sqrt({})", model_.headSize);
    add("Scores Q·Kᵀ", scores);
    text.a = fmt::format("batch, {}, {}*{}", tokens_, model_.heads, keys_);
    if (model_.heads > 1) text.split = "columns";
    add("Context P·V", text);
    linear("Attention output", queryWidth(), model_.width, {names.output});
  }

  void selfAttention(const WeightNames& names) {
    if (names.key.empty()) {
      linear("Query, key, value", model_.width, 3 * model_.width, {names.query});
    } else {
      linear("Query", model_.width, queryWidth(), {names.query});
      keysAndValues(names);
    }
    attend(names);
  }

  void feedForward(const WeightNames& names) {
    if (model_.gated) linear("Feed-forward gate", model_.width, model_.innerWidth, {names.gate});
    linear("Feed-forward up", model_.width, model_.innerWidth, {names.up});
    linear("Feed-forward down", model_.innerWidth, model_.width, {names.down});
  }

  void layers(std::string_view prefix, const WeightNames& names) {
    prefix_ = prefix;
    count_ = model_.layers;
    selfAttention(names);
    feedForward(names);
  }

  /// Prefill runs the encoder and then the decoder's first token.
  void encoderAndDecoder() {
    const WeightNames names{"q", "k", "v", "o", "wi_0", model_.gated ? "wi_1" : "wi", "wo"};
    const auto enter = [&](std::string_view stage, std::string_view stack, std::string_view part) {
      stage_ = stage;
      prefix_ = fmt::format("{}.block.#.layer.{}.", stack, part);
    };
    if (!decoding_) {
      count_ = model_.layers;
      enter("Encoder", "encoder", "0.SelfAttention");
      selfAttention(names);
      enter("Encoder", "encoder", "1.DenseReluDense");
      feedForward(names);
    }
    if (model_.decoderLayers == 0) return;
    count_ = model_.decoderLayers;
    enter("Cross", "decoder", "1.EncDecAttention");
    if (!decoding_) keysAndValues(names);
    tokens_ = "1";
    keys_ = decoding_ ? "seq" : "1";
    enter("Decoder", "decoder", "0.SelfAttention");
    selfAttention(names);
    keys_ = "seq";
    enter("Cross", "decoder", "1.EncDecAttention");
    linear("Query", model_.width, queryWidth(), {names.query});
    attend(names);
    enter("Decoder", "decoder", "2.DenseReluDense");
    feedForward(names);
  }

  void task() {
    stage_ = prefix_ = "";
    count_ = 1;
    const Index width = model_.width;
    if (model_.task == Task::Vocabulary) {
      if (!model_.decodes()) {
        linear("Prediction transform", width, width,
               {"predictions.transform.dense", "lm_head.dense", "vocab_transform"});
      }
      // The embedding stands in where the two are tied.
      linear("Vocabulary", width, model_.outputs,
             {"lm_head", "predictions.decoder", "vocab_projector", "wte", "embed_tokens", "shared",
              "word_embeddings"});
      return;
    }
    if (model_.task != Task::ClassifyTokens) tokens_.clear();
    if (model_.task == Task::Pooling ||
        (model_.task == Task::ClassifySequence && model_.family != Family::Vit)) {
      linear("Pooler", width, width, {"pooler.dense", "classifier.dense", "pre_classifier"});
    }
    if (model_.task == Task::ClassifySequence || model_.task == Task::ClassifyTokens) {
      linear("Classifier", width, model_.outputs,
             {"classifier", "classifier.out_proj", "qa_outputs"});
    }
  }

  const Model& model_;
  bool decoding_;
  std::string tokens_, keys_;  ///< How many queries there are, and how many keys each sees.
  std::string stage_, prefix_;
  Index count_ = 1;
  std::vector<LayerProduct> products_;
};

}  // namespace

std::vector<LayerProduct> layerProducts(const Model& model, Phase phase, Index sequence) {
  if (phase == Phase::Decode && !model.decodes()) return {};
  return Builder(model, phase, sequence).build();
}

}  // namespace matlens
