#include "engine/messages/known_messages.h"

#include <array>

namespace matlens {
namespace {

using enum Remark;

constexpr std::string_view torch = "PyTorch", numpy = "NumPy", tf = "TensorFlow", jax = "JAX",
                           onnx = "ONNX Runtime", paddle = "Paddle";

// Where two patterns end at the same place, the earlier one wins.
// clang-format off
constexpr auto known = std::to_array<KnownMessage>({
  {torch, "torch", "matmul>(*(FakeTensor(~size={a}~FakeTensor(~size={b}~but got {c} X {d}", "{a}", "{b}"},
  {torch, "torch", "a and b must have same reduction dim, but got {a} X {b}", "{a}", "{b}", Folded},
  {torch, "torch", "shapes cannot be multiplied ({a} and {b})", "{a}", "{b}", Folded},
  {torch, "torch", "size mismatch, m1: {a}, m2: {b}", "{a}", "{b}", Folded},
  {torch, "torch", "size mismatch, got input {c}, mat {a}, vec {b}", "{a}", "{b}"},
  {torch, "torch", "inconsistent tensor size, expected tensor {a} and src {b}", "{a}", "{b}"},
  {torch, "torch", "dimensions of batch2 tensor to be: {a} but got: {b}", "", "", Bmm},
  {torch, "torch", "size of tensor a {a} must match the size of tensor b {b} at non-singleton dimension {i}", "", "", BatchAxis},
  {torch, "torch", "The expanded size of the tensor ~Target sizes: {o}. Tensor sizes: {c}", "", "", Bias},
  {torch, "torch", "subscript {*} has size {b} for operand 1 ~previously seen size {a}", "", "", EinsumLabel},

  {numpy, "numpy", "Input operand 1 has a mismatch in its core dimension 0~(size {b} is different from {a})", "M, {a}", "{b}, N"},
  {numpy, "numpy", "shapes {a} and {b} not aligned", "{a}", "{b}"},
  {numpy, "numpy", "[original->remapped]: {a}->(~){b}->(~) and requested shape", "{a}", "{b}"},
  {numpy, "numpy", "[original->remapped]: {a}->(~){b}->(", "{a}", "{b}", Einsum},

  {tf, "tf", "Matrix size-incompatible: In[0]: {a}, In[1]: {b}{t}{u}", "{a}", "{b}", Flags},
  {tf, "tf", "Matrix size-incompatible: In[0]: {a}, In[1]: {b}", "{a}", "{b}", HiddenFlags},
  {tf, "tf", "In[0] mismatch In[1] shape: {c} vs. {d}: {a}{b}{t}{u}", "{a}", "{b}", Flags},
  {tf, "tf", "In[1] must have compatible batch dimensions: {a} vs. {b}", "{a}", "{b}", HiddenFlags},
  {tf, "tf", "In[1] has different ndims: {a} vs. {b}", "{a}", "{b}"},
  {tf, "tf", "Einsum[~with input shapes: {a}, {b}", "{a}", "{b}", Einsum},
  {tf, "tf", "MatMul~with input shapes: {a}, {b}", "{a}", "{b}", HiddenFlags},
  {tf, "tf", "must be at least rank 2. Received `a` with shape {a}", "{a}", "K, N"},
  {tf, "tf", "must be at least rank 2. Received `b` with shape {b}", "M, K", "{b}"},
  {tf, "tf", "expected axis -1 of input shape to have value {b}, but received input with shape {a}", "{a}", "{b}, N", Dense},
  {tf, "tf", "Expected dimension {a} at axis {j} of the input shaped {b}", "", "", EinsumAxis},

  {jax, "numpy", "requires contracting dimensions to have the same shape, got {a} and {b}", "M, {a}", "{b}, N"},
  {jax, "torch-bmm", "rhs batch dimensions to have the same shape, got {a} and {b}", "{a}, M, K", "{b}, K, N"},
  {jax, "numpy", "for matmul arguments: {a} and {b}", "{a}", "{b}"},
  {jax, "numpy", "Incompatible shapes for dot: got {a} and {b}", "{a}", "{b}"},
  {jax, "numpy", "Size of label '{*}' for operand 1 {a} does not match previous terms {b}", "", "", EinsumLabel},

  {onnx, "onnx", "Left vector K {a} != right vector K {b}", "{a}", "{b}"},
  {onnx, "onnx", "GEMM: Dimension mismatch, W: {b} K: {a} N: {n}", "M, {a}", "{b}", GemmWeight},
  {onnx, "onnx", "operand 1 is incompatible in the dimension {j}. The shape is: {b} Another operand has a dim value of {a}", "", "", EinsumAxis},

  {paddle, "paddle", "the {i} dimension of Input(X) is {a}, and the {j} dimension of Input(Y) is {b}", "", "", SummedAxes},
  {paddle, "paddle", "Y'dims{j} must be equal to {a}~received Y'dims{j} is {b}", "", "", SummedAxes},
  {paddle, "paddle", "X'dims{i} must be equal to {b}~received X'dims{i} is {a}", "", "", SummedAxes},
  {paddle, "paddle", "received X_broadcast's shape{i} = {a}~Y_broadcast's shape{i} = {b}", "", "", BatchAxis},
  {paddle, "paddle", "received X has {a} elements, received Y has {b} elements", "{a}", "{b}"},
  {paddle, "torch-bmm", "Input(Y)'s height in BmmOp~received x: {a} != y: {b}", "batch, M, {a}", "batch, {b}, N"},
  {paddle, "torch-bmm", "same batch size in BmmOp~received x: {a} != y: {b}", "{a}, M, K", "{b}, K, N"},
  {paddle, "paddle", "received X'shape = {a}, Vec's shape = {b}", "{a}", "{b}"},
  {paddle, "paddle", "input tensor X: {a} should be exactly the same with input tensor Y: {b}", "{a}", "{b}"},
  {paddle, "paddle", "received x's shape = {a}, y's shape = {b}", "{a}", "{b}"},
  {paddle, "paddle", "different shapes for label: `{*}`~[c]: {a} != op_dim[dim_ptr]: {b}", "", "", EinsumLabel},
});

constexpr auto shapeless = std::to_array<ShapelessMessage>({
  {torch, "must be a 3D tensor", "bmm takes exactly three axes; matmul takes any number"},
  {torch, "must be a matrix", "mm takes exactly two axes; matmul takes any number"},
  {torch, "1D tensors expected", "dot takes two vectors; matmul takes matrices too"},
  {torch, "have the same dtype", "the operands differ in type; convert one, as in b.to(a.dtype)"},
  {numpy, "shape-mismatch for sum", "the axes that tensordot sums differ in size"},
  {onnx, "MatMul dimension mismatch", "A's last axis and B's second to last differ in size"},
  {onnx, "Incompatible dimensions for matrix multiplication", "A's last axis and B's second to last differ in size"},
  {onnx, "(MatMul) [ShapeInferenceError] Incompatible dimensions", "a batch axis differs in size, and is not 1 in either operand"},
  {onnx, "operand cannot broadcast on dim", "a batch axis differs in size, and is not 1 in either operand"},
  {onnx, "Invalid bias shape for broadcast", "the bias does not stretch to the shape of Out"},
  {paddle, "must be 3-dimensional in BmmOp", "bmm takes exactly three axes; matmul takes any number"},
});
// clang-format on

}  // namespace

std::span<const KnownMessage> knownMessages() { return known; }
std::span<const ShapelessMessage> shapelessMessages() { return shapeless; }

}  // namespace matlens
