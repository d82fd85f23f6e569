#pragma once

#include "engine/models/model_products.h"

namespace matlens {

struct LayerProduct {
  std::string name;
  Index count = 1;
  ProblemText text;  ///< Its shapes use the names `batch` and `seq`.
  /// What a checkpoint may call B, best first. `#` stands for the layer.
  std::vector<std::string> weights;
};

/// The products of one forward pass, in order. None for a phase that the model does not have.
std::vector<LayerProduct> layerProducts(const Model& model, Phase phase, Index sequence);

}  // namespace matlens
