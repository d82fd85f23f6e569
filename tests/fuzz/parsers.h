#pragma once

#include <stdexcept>

#include "engine/io/csv.h"
#include "engine/io/nested_list.h"
#include "engine/io/npy.h"
#include "engine/io/open.h"
#include "engine/io/safetensors.h"
#include "engine/messages/error_message.h"
#include "engine/models/model.h"

namespace matlens::test {

/// One well-formed input for each parser, to mutate.
inline std::vector<std::string> parserSeeds() {
  using namespace std::string_literals;
  const std::string npy = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n";
  const std::string safetensors = R"({"w":{"dtype":"BF16","shape":[3,2],"data_offsets":[0,12]}})";
  return {
      "\x93NUMPY\1\0"s + static_cast<char>(npy.size()) + '\0' + npy + "abcdefghijkl",
      static_cast<char>(safetensors.size()) + std::string(7, '\0') + safetensors + "abcdefghijkl",
      "sep=;\r\nTitle\r\n;a;b\r\nx;\"1.234,5\";-2e3\r\n\r\ny;0,25;nan\r\n",
      "# shape [2x1x2]\n1.5,(1+2j)\n3,4\n",
      "tensor([[[ 1.5000, -2.0e-3], [1. +2.j, inf]]], dtype=torch.float16)",
      "[1 2; 3 4]",
      "[array([1.5, np.float32(2)], dtype=float32), (1.5f, /* c */ tensor(3., p=P(c)))]",
      "     0    1\nid\n0  1.5  NaN\n1  2.0  3.0\n",
      "einsum(\"...qd,...kd->...qk\") Expected dimension 4 at axis 3 of the input shaped [2,8,6,5]",
      "einsum('qd,kd->qk'): subscript d has size 5 for operand 1 which previously seen size 4",
      "the [2]dimension of Input(X) is [4], and the [1] dimension of Input(Y) is [5]",
      ("attention: size of tensor a (8) must match the size of tensor b (2) at non-singleton "
       "dimension 1"),
      "linear( mat1 and mat2 shapes cannot be multiplied (6x4 and 5x6)",
      R"({"model_type":"vit","architectures":["ViTModel"],"hidden_size":8,"intermediate_size":4,
              "num_attention_heads":2,"num_hidden_layers":1,"image_size":8,"patch_size":4})"};
}

/// A tensor that a parser accepted must load, and its elements must be those that the window draws.
inline void checkAccepted(TensorFile file, std::string_view bytes) {
  if (!file.held.bytes) file.held.bytes = std::make_shared<std::string>(bytes);
  if (file.offset + file.storedBytes() > std::ssize(*file.held.bytes)) {
    throw std::logic_error("A tensor lies outside its file.");
  }
  Progress progress;
  const Result<Tensor> tensor = loadTensor(file, DType::C128, progress);
  if (!tensor && file.dtype) throw std::logic_error(tensor.error().message);
  ElementReader reader(file);
  for (Index i = 0; tensor && i < tensor->size(); ++i) {
    const Value loaded = tensor->at(i);
    if (reader.at(i) != loaded && !std::isnan(loaded.real()) && !std::isnan(loaded.imag())) {
      throw std::logic_error("Loading and drawing disagree.");
    }
  }
}

/// Gives the same bytes to every parser that we wrote, and returns how many accepted them.
inline int feedParsers(std::string_view bytes) {
  std::vector<Result<TensorFile>> tensors{parseNpy(bytes, std::ssize(bytes)), parseCsv(bytes)};
  if (isNestedList(bytes)) tensors.push_back(parseNestedList(bytes));
  for (const Member& member : parseSafetensors(bytes, std::ssize(bytes)).value_or(Contents())) {
    tensors.push_back(member.tensor);
  }
  int accepted = readErrorMessage(bytes).has_value() + parseModel(bytes).has_value();
  for (const Result<TensorFile>& tensor : tensors) {
    if (tensor) checkAccepted(*tensor, bytes);
    accepted += tensor.has_value();
  }
  return accepted;
}

}  // namespace matlens::test
