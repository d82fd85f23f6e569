#include "engine/code/code.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/backends/cublas/listing.h"
#include "engine/io/nested_list.h"

namespace matlens {
namespace {

constexpr std::array<std::string_view, allDTypes.size()> eigenTypes{"float",
                                                                    "double",
                                                                    "Eigen::half",
                                                                    "Eigen::bfloat16",
                                                                    "std::complex<float>",
                                                                    "std::complex<double>"};

/// The variable and the remark for each of the product's batch axes.
std::pair<std::string, std::string_view> loopName(const Plan& plan, size_t axis) {
  if (axis < plan.batch.size()) return {fmt::format("i{}", axis), ""};
  if (plan.heads == plan.kvHeads) return {"h", ""};
  if (axis == plan.batch.size()) return {"g", "  // key/value head"};
  return {"h", "  // head in its group"};
}

std::string address(std::string_view base, const Plan& plan, Index Offsets::* tensor) {
  std::string text(base);
  for (size_t i = 0; i < plan.product.batch.size(); ++i) {
    const Axis& axis = plan.product.batch[i];
    if (axis.size > 1 && axis.stride.*tensor != 0)
      text += fmt::format(" + {} * {}", loopName(plan, i).first, axis.stride.*tensor);
  }
  return text;
}

struct Mapped {
  std::string arguments;  ///< Of the Map's constructor.
  bool transposed;
};

Mapped mapped(std::string_view base, const Plan& plan, Index Offsets::* tensor, Axis rows,
              Axis columns) {
  const bool transposed = columns.size > 1 && columns.stride.*tensor != 1;
  if (transposed) std::swap(rows, columns);
  return {fmt::format("{}, {}, {}, Rows({})", address(base, plan, tensor), rows.size, columns.size,
                      std::max({rows.stride.*tensor, columns.size, Index{1}})),
          transposed};
}

std::string factor(Value value, DType type) {
  const DType real = isDoublePrecision(type) ? DType::F64 : DType::F32;
  if (value == 1.0) return "";
  return fmt::format("{}({}{}) * ", traits(type).bytes == 2 ? "float" : "Scalar",
                     exactText(value.real(), real),
                     value.imag() != 0 ? ", " + exactText(value.imag(), real) : "");
}

/// The statements for one item and head.
std::vector<std::string> eigenStatements(const Problem& problem, const Plan& plan) {
  const Product& product = plan.product;
  const Axis &rows = product.rows[0], &columns = product.columns[0], &sums = product.sums[0];
  const Mapped a = mapped("A", plan, &Offsets::a, rows, sums),
               b = mapped("B", plan, &Offsets::b, sums, columns);
  const bool narrow = traits(problem.dtype).bytes == 2;
  const std::string widen = narrow ? ".cast<float>()" : "";
  const auto op = [&](bool transposed, bool conjugate) {
    conjugate &= isComplex(problem.dtype);
    return (transposed  ? (conjugate ? ".adjoint()" : ".transpose()")
            : conjugate ? ".conjugate()"
                        : "") +
           widen;
  };
  std::vector<std::string> lines{
      fmt::format("Input a({});", a.arguments), fmt::format("Input b({});", b.arguments),
      fmt::format("Output out({});", mapped("Out", plan, &Offsets::out, rows, columns).arguments)};
  std::string sum = fmt::format("a{} * b{}", op(a.transposed, product.conjugateA),
                                op(b.transposed, product.conjugateB));
  if (problem.alpha != 1.0) sum = fmt::format("{}({})", factor(problem.alpha, problem.dtype), sum);
  if (problem.readsAddend()) {
    lines.push_back(fmt::format("Addend c({}, {}, {}, {{{}, {}}});",
                                address("C", plan, &Offsets::addend), rows.size, columns.size,
                                rows.stride.addend, columns.stride.addend));
    sum += fmt::format(" + {}c{}", factor(problem.beta, problem.dtype), widen);
  }
  lines.push_back(narrow ? fmt::format("out = ({}).eval().cast<Scalar>();  // Rounded once.", sum)
                         : fmt::format("out.noalias() = {};", sum));
  return lines;
}

}  // namespace

std::string eigenCode(const Problem& problem, const Plan& plan) {
  const bool adds = problem.readsAddend();
  std::string code = fmt::format(
      R"(// Build with: c++ -O2 -march=native $(pkg-config --cflags eigen3) matmul.cpp
#include <Eigen/Core>
#include <iostream>
#include <vector>

using Scalar = {};
using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Rows = Eigen::OuterStride<>;  // The distance from one row to the next.
using Input = Eigen::Map<const Matrix, Eigen::Unaligned, Rows>;
using Output = Eigen::Map<Matrix, Eigen::Unaligned, Rows>;
{}
// The tensors are row-major. Transposes, broadcasts and heads are strides, so nothing is copied.
void matmul(const Scalar* A, const Scalar* B, {}Scalar* Out) {{
)",
      eigenTypes[static_cast<size_t>(problem.dtype)],
      adds ? "using Addend = Eigen::Map<const Matrix, Eigen::Unaligned, Eigen::Stride<-1, -1>>;\n"
           : "",
      adds ? "const Scalar* C, " : "");
  std::string indent = "  ";
  for (size_t i = 0; i < plan.product.batch.size(); ++i) {
    if (plan.product.batch[i].size == 1) continue;
    const auto [name, remark] = loopName(plan, i);
    code += fmt::format("{0}for (Eigen::Index {1} = 0; {1} < {2}; ++{1}) {{{3}\n", indent, name,
                        plan.product.batch[i].size, remark);
    indent += "  ";
  }
  for (const std::string& line : eigenStatements(problem, plan)) code += indent + line + "\n";
  while (!indent.empty()) code += indent.erase(0, 2) + "}\n";
  return code +
         fmt::format(R"(
int main() {{
  const Scalar one(1);
  std::vector<Scalar> A({}, one), B({}, one), {}Out({});
  matmul(A.data(), B.data(), {}Out.data());
  if (!Out.empty()) std::cout << "Out[0] = " << Out[0] << "\n";
}}
)",
                     elementCount(problem.a.shape), elementCount(problem.b.shape),
                     adds ? fmt::format("C({}, one), ", elementCount(problem.addend->shape)) : "",
                     elementCount(plan.shape), adds ? "C.data(), " : "");
}

std::string cublasCode(const Problem& problem, const Plan& plan) {
  const cublas::CallPlan calls = cublas::planCalls(operationOf(problem), plan, GpuMath::Full);
  std::string inputs = fmt::format("ones({}), ones({}), ", elementCount(problem.a.shape),
                                   elementCount(problem.b.shape));
  if (calls.copiesAddend || calls.ones > 0)
    inputs += fmt::format("ones({}), ", elementCount(problem.addend->shape));
  if (calls.ones > 0) inputs += fmt::format("ones({}), ", calls.ones);
  const bool complex = isComplex(problem.dtype);
  return fmt::format(R"(// Build with: nvcc matmul.cpp -lcublas
#include <cstdio>
{0}
using Scalar = {1};

// On the device, until the program ends.
Scalar* ones(size_t count) {{
  const std::vector<Scalar> host(count + 1, Scalar{2});
  Scalar* device = nullptr;
  cudaMalloc(&device, host.size() * sizeof(Scalar));
  cudaMemcpy(device, host.data(), host.size() * sizeof(Scalar), cudaMemcpyHostToDevice);
  return device;
}}

int main() {{
  cublasHandle_t handle;
  if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) {{
    std::puts("cuBLAS did not start. Is there a GPU?");
    return 1;
  }}
  Scalar* Out = ones({3});
  matmul(handle, {4}Out);
  Scalar first;
  if (cudaMemcpy(&first, Out, sizeof first, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  {5}
  cublasDestroy(handle);
}}
)",
                     cublas::listCalls(calls), cublas::elementName(problem.dtype),
                     complex ? "{1, 0}" : "(1.0f)", elementCount(plan.shape), inputs,
                     elementCount(plan.shape) == 0 ? "// Out is empty."
                     : complex ? R"(std::printf("Out[0] = (%g,%g)\n", first.x, first.y);)"
                               : R"(std::printf("Out[0] = %g\n", static_cast<float>(first));)");
}

}  // namespace matlens
