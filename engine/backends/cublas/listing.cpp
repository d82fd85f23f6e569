#include "engine/backends/cublas/listing.h"

#include <fmt/format.h>

#include <algorithm>

namespace matlens::cublas {
namespace {

struct TypeNames {
  std::string_view element, data, gemv;
};

constexpr std::array<TypeNames, allDTypes.size()> typeNames{{
    {"float", "CUDA_R_32F", "cublasSgemv_64"},
    {"double", "CUDA_R_64F", "cublasDgemv_64"},
    {"__half", "CUDA_R_16F", ""},
    {"__nv_bfloat16", "CUDA_R_16BF", ""},
    {"cuComplex", "CUDA_C_32F", "cublasCgemv_64"},
    {"cuDoubleComplex", "CUDA_C_64F", "cublasZgemv_64"},
}};
constexpr std::array<std::string_view, 3> opNames{"CUBLAS_OP_N", "CUBLAS_OP_T", "CUBLAS_OP_C"};
constexpr std::array<std::string_view, 4> sourceNames{"A", "B", "C", "ones"};
constexpr std::array<std::string_view, 4> computeNames{"CUBLAS_COMPUTE_16F", "CUBLAS_COMPUTE_32F",
                                                       "CUBLAS_COMPUTE_32F_FAST_TF32",
                                                       "CUBLAS_COMPUTE_64F"};

template <class Table, class Enum>
auto lookUp(const Table& table, Enum value) {
  return table[static_cast<size_t>(value)];
}

class ListingWriter {
 public:
  explicit ListingWriter(const CallPlan& plan)
      : plan_(plan), names_(lookUp(typeNames, plan.dtype)) {}

  std::string write(size_t strategy) {
    line("#include <cublas_v2.h>\n#include <cuda_runtime.h>\n#include <vector>\n");
    line("// All pointers are to row-major tensors on the device. Status checks are left out.");
    if (plan_.ones > 0) line("// `ones` holds {} elements of value 1.", plan_.ones);
    const bool hasAddend = plan_.copiesAddend || plan_.ones > 0;
    open("void matmul(cublasHandle_t handle, const {0}* A, const {0}* B, {1}{2}{0}* Out) {{",
         names_.element, hasAddend ? fmt::format("const {}* C, ", names_.element) : "",
         plan_.ones > 0 ? fmt::format("const {}* ones, ", names_.element) : "");
    if (traits(plan_.dtype).bytes == 2 && !plan_.narrowReductions) {
      line("// Without this, cuBLAS may join partial sums in 16 bits.");
      line("cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);");
    }
    if (plan_.outBytes == 0) line("// Out is empty, so there is nothing to call.");
    if (plan_.clearsOut)
      line("cudaMemsetAsync(Out, 0, {});  // A sum of no terms is 0.", plan_.outBytes);
    if (plan_.copiesAddend)
      line("cudaMemcpyAsync(Out, C, {}, cudaMemcpyDeviceToDevice);", plan_.outBytes);
    if (plan_.ones > 0)
      line(
          "// cuBLAS adds to Out in place, so C is first stretched into Out, as its product with "
          "ones.");
    writeCalls(plan_.stretchAddend);
    if (strategy < plan_.strategies.size()) {
      const auto& [title, calls] = plan_.strategies[strategy];
      line("// {}. cuBLAS is column-major, where a row-major matrix reads as its transpose.",
           title);
      line("// {}", calls[0].first.source == Source::B
                        ? "So B comes first: Outᵀ = op(B)ᵀ·op(A)ᵀ."
                        : "Here Out is itself contiguous along the rows of A, so A comes first.");
      writeCalls(calls);
    }
    close();
    return text_;
  }

 private:
  template <class... Args>
  void line(fmt::format_string<Args...> text, Args&&... args) {
    text_ += std::string(2 * depth_, ' ') + fmt::format(text, std::forward<Args>(args)...) + '\n';
  }
  template <class... Args>
  void open(fmt::format_string<Args...> text, Args&&... args) {
    line(text, std::forward<Args>(args)...);
    ++depth_;
  }
  void close(size_t blocks = 1) {
    for (; blocks > 0; --blocks) {
      --depth_;
      line("}}");
    }
  }
  void openLoops(const Axes& axes) {
    for (size_t i = 0; i < axes.size(); ++i)
      open("for (int64_t i{0} = 0; i{0} < {1}; ++i{0}) {{", i, axes[i].size);
  }
  void arguments(const std::string& values, std::string_view meaning) {
    line("    {:<58} // {}", values, meaning);
  }

  static std::string address(std::string_view base, Index start, const Axes& axes,
                             Index Offsets::* tensor) {
    std::string text = start != 0 ? fmt::format("{} + {}", base, start) : std::string(base);
    for (size_t i = 0; i < axes.size(); ++i) {
      if (axes[i].stride.*tensor != 0)
        text += fmt::format(" + i{} * {}", i, axes[i].stride.*tensor);
    }
    return text;
  }

  std::string factor(Value value, Compute compute) const {
    const auto part = [&](double number) {
      return compute == Compute::Double ? fmt::format("{}", number)
                                        : fmt::format("{}", static_cast<float>(number));
    };
    return isComplex(plan_.dtype)
               ? fmt::format("{{{}, {}}}", part(value.real()), part(value.imag()))
           : compute == Compute::Half ? fmt::format("__float2half({})", part(value.real()))
                                      : part(value.real());
  }

  void writeCalls(const std::vector<Call>& calls) {
    if (calls.empty()) return;
    const Call& lead = calls[0];
    const bool scoped = plan_.ones > 0;
    if (scoped) open("{{");
    line("const {} alpha = {}, beta = {};",
         lead.compute == Compute::Half ? "__half"
                                       : lookUp(typeNames, traits(plan_.dtype).accumulator).element,
         factor(lead.alpha, lead.compute), factor(lead.beta, lead.compute));
    const bool byPointers = lead.routine == Routine::PointerBatched;
    if (byPointers) writePointerArrays(lead);
    for (const Call& call : calls) {
      openLoops(call.loop);
      writeCall(call);
      close(call.loop.size());
    }
    if (byPointers) line("cudaFree(first);");
    if (scoped) close();
  }

  void writePointerArrays(const Call& call) {
    const Index count = totalSize(call.pointers);
    line(
        "// No single stride spans these axes. The arrays depend on addresses only, so build them "
        "once.");
    line("std::vector<const void*> table(3 * size_t{{{}}});", count);
    line("size_t item = 0;");
    openLoops(call.pointers);
    line("table[item] = {};",
         address(lookUp(sourceNames, call.first.source), 0, call.pointers, &Offsets::b));
    line("table[item + {}] = {};", count,
         address(lookUp(sourceNames, call.second.source), 0, call.pointers, &Offsets::a));
    line("table[item++ + {}] = {};", 2 * count, address("Out", 0, call.pointers, &Offsets::out));
    close(call.pointers.size());
    line("void** first = nullptr;");
    line("cudaMalloc(&first, table.size() * sizeof(void*));");
    line("cudaMemcpy(first, table.data(), table.size() * sizeof(void*), cudaMemcpyHostToDevice);");
    line("void **second = first + {}, **out = first + {};", count, 2 * count);
  }

  void writeCall(const Call& call) {
    const bool byPointers = call.routine == Routine::PointerBatched;
    const bool strided = call.routine == Routine::StridedBatched;
    const auto at = [&](std::string_view tensor, std::string_view array, Index Offsets::* member) {
      return address(byPointers ? array : tensor, call.start.*member, call.loop, member);
    };
    const std::string first = at(lookUp(sourceNames, call.first.source), "first", &Offsets::b);
    const std::string second = at(lookUp(sourceNames, call.second.source), "second", &Offsets::a);
    const std::string out = at("Out", "out", &Offsets::out);
    if (call.routine == Routine::Gemv) {
      line("{}(", names_.gemv);
      arguments(fmt::format("handle, {},", lookUp(opNames, call.first.op)), "trans");
      arguments(fmt::format("{}, {}, &alpha,", call.storedRows(), call.storedColumns()),
                "m, n, as stored");
      arguments(fmt::format("{}, {},", first, call.first.leading), "lda");
      arguments(fmt::format("{}, {}, &beta,", second, call.increment()), "incx");
      arguments(fmt::format("{}, 1);", out), "incy");
      return;
    }
    const auto matrix = [&](const std::string& pointer, Index leading, Index stride, char letter) {
      arguments(
          fmt::format("{}, {}, {},{}{}", pointer, names_.data, leading,
                      strided ? fmt::format(" {},", stride) : "", letter == 'b' ? " &beta," : ""),
          fmt::format("ld{}{}", letter,
                      strided ? fmt::format(", stride{:c}", letter - 'a' + 'A') : ""));
    };
    line("cublasGemm{}Ex_64(", byPointers ? "Batched" : strided ? "StridedBatched" : "");
    arguments(fmt::format("handle, {}, {},", lookUp(opNames, call.first.op),
                          lookUp(opNames, call.second.op)),
              "transa, transb");
    arguments(fmt::format("{}, {}, {}, &alpha,", call.m, call.n, call.k), "m, n, k");
    matrix(first, call.first.leading, call.stride.b, 'a');
    matrix(second, call.second.leading, call.stride.a, 'b');
    matrix(out, call.leadingOut, call.stride.out, 'c');
    if (byPointers || strided) arguments(fmt::format("{},", call.items), "batchCount");
    line("    {}, CUBLAS_GEMM_DEFAULT);", lookUp(computeNames, call.compute));
  }

  const CallPlan& plan_;
  TypeNames names_;
  std::string text_;
  size_t depth_ = 0;
};

}  // namespace

std::string listCalls(const CallPlan& plan, size_t strategy) {
  return ListingWriter(plan).write(strategy);
}

std::string_view elementName(DType type) { return lookUp(typeNames, type).element; }

}  // namespace matlens::cublas
