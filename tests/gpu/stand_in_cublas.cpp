#include <cublasLt.h>
#include <cublas_v2.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "engine/core/tensor.h"
#include "tests/gpu/stand_in_memory.h"

using namespace matlens;
using namespace matlens::test;

struct cublasContext {
  bool narrowReductions = true;
};
struct cublasLtContext {};

namespace {

/// One column-major matrix for each batch item.
struct Matrices {
  std::vector<const void*> items;
  cudaDataType type;
  Index leading;
  cublasOperation_t op = CUBLAS_OP_N;
};

struct Gemm {
  const char* routine;
  Index m, n, k;
  const void* alpha;
  Matrices a, b;
  const void* beta;
  Matrices c;
  cublasComputeType_t compute;
  bool narrowReductions;
  Index alignment = 1;  ///< Beyond that of one element.
};

DType dtypeOf(cudaDataType type) {
  static const std::map<cudaDataType, DType> types{
      {CUDA_R_32F, DType::F32},   {CUDA_R_64F, DType::F64}, {CUDA_R_16F, DType::F16},
      {CUDA_R_16BF, DType::BF16}, {CUDA_C_32F, DType::C64}, {CUDA_C_64F, DType::C128}};
  return types.at(type);
}

/// It has no end of its own: `faultIn` has checked the bounds.
Tensor view(const void* address, DType type) {
  return {type,
          {maxElements},
          {std::shared_ptr<void>(), static_cast<std::byte*>(const_cast<void*>(address))}};
}

DType sumsOf(DType type, cublasComputeType_t compute) {
  return compute == CUBLAS_COMPUTE_16F ? DType::F16 : traits(type).accumulator;
}

Matrices strided(const void* first, cudaDataType type, Index leading, cublasOperation_t op,
                 Index stride = 0, Index items = 1) {
  Matrices matrices{{}, type, leading, op};
  for (Index i = 0; i < items; ++i)
    matrices.items.push_back(static_cast<const std::byte*>(first) +
                             i * stride * traits(dtypeOf(type)).bytes);
  return matrices;
}

const char* faultIn(const Matrices& matrices, Index rows, Index columns, Index alignment) {
  if (matrices.op != CUBLAS_OP_N) std::swap(rows, columns);
  if (matrices.leading < std::max<Index>(rows, 1)) return "a leading dimension is too small";
  const Index bytes = traits(dtypeOf(matrices.type)).bytes;
  for (const void* item : matrices.items) {
    if (!isOnDevice(item, ((columns - 1) * matrices.leading + rows) * bytes))
      return "a matrix leaves its allocation";
    if (reinterpret_cast<std::uintptr_t>(item) % std::max(alignment, bytes) != 0)
      return "a matrix is misaligned";
  }
  return nullptr;
}

const char* faultIn(const Gemm& g) {
  const DType type = dtypeOf(g.c.type);
  if (std::min({g.m, g.n, g.k}) < 1)
    return "a size is not positive, and the back end must not rely on what happens then";
  if (g.a.type != g.c.type || g.b.type != g.c.type) return "the types differ";
  const bool computeFits =
      g.compute == (isDoublePrecision(type) ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F) ||
      (g.compute == CUBLAS_COMPUTE_16F && type == DType::F16) ||
      (g.compute == CUBLAS_COMPUTE_32F_FAST_TF32 && traits(type).precision.digits == 24);
  if (!computeFits) return "the compute type does not go with the data type";
  if (isOnDevice(g.alpha, 1) || isOnDevice(g.beta, 1)) return "a factor is on the device";
  if (g.c.items.size() > 65535) return "the batch is larger than every release gets right";
  if (std::set(g.c.items.begin(), g.c.items.end()).size() != g.c.items.size())
    return "outputs overlap";
  for (const char* fault :
       {faultIn(g.a, g.m, g.k, g.alignment), faultIn(g.b, g.k, g.n, g.alignment),
        faultIn(g.c, g.m, g.n, g.alignment)}) {
    if (fault != nullptr) return fault;
  }
  return nullptr;
}

void multiply(const Gemm& g, size_t item) {
  const DType type = dtypeOf(g.c.type);
  const DType sums = sumsOf(type, g.compute);
  const Value alpha = view(g.alpha, sums).at(0);
  const Value beta = view(g.beta, sums).at(0);
  const Tensor a = view(g.a.items[item], type);
  const Tensor b = view(g.b.items[item], type);
  const Tensor c = view(g.c.items[item], type);
  const auto element = [&](const Tensor& tensor, const Matrices& matrices, Index row,
                           Index column) {
    Value value = tensor.at(matrices.op == CUBLAS_OP_N ? row + column * matrices.leading
                                                       : column + row * matrices.leading);
    constexpr Precision tf32{11, -126, 127};
    if (g.compute == CUBLAS_COMPUTE_32F_FAST_TF32)
      value = {tf32.round(value.real()), tf32.round(value.imag())};
    return matrices.op == CUBLAS_OP_C ? std::conj(value) : value;
  };
  const auto times = [&](Value x, Value y) {
    return isComplex(type) ? x * y : Value(x.real() * y.real());
  };
  for (Index j = 0; j < g.n; ++j) {
    for (Index i = 0; i < g.m; ++i) {
      Value sum;
      for (Index k = 0; k < g.k; ++k) {
        sum = roundTo(sums, sum + times(element(a, g.a, i, k), element(b, g.b, k, j)));
        // As a split sum does when its parts may be joined in the type of the output.
        if (g.narrowReductions && k % 16 == 15) sum = roundTo(type, sum);
      }
      const Index at = i + j * g.c.leading;
      c.set(at, times(alpha, sum) + (beta != 0.0 ? times(beta, c.at(at)) : 0));
    }
  }
}

cublasStatus_t run(const Gemm& gemm) {
  StandIn& state = standIn();
  state.lastRoutine = gemm.routine;
  const auto matches = [&](const std::string& part) {
    return !part.empty() && state.lastRoutine.find(part) != std::string::npos;
  };
  if (matches(state.failing)) return CUBLAS_STATUS_EXECUTION_FAILED;
  if (const char* fault = faultIn(gemm)) {
    state.refusals.push_back(state.lastRoutine + ": " + fault);
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  for (size_t item = 0; item < gemm.c.items.size(); ++item) multiply(gemm, item);
  spend(matches(state.fastest) ? 1e-3 : 1e-2);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t gemv(cublasHandle_t handle, cudaDataType type, cublasOperation_t op, Index m,
                    Index n, const void* alpha, const void* a, Index lda, const void* x, Index incx,
                    const void* beta, void* y, Index incy) {
  if (incy != 1) return CUBLAS_STATUS_NOT_SUPPORTED;
  if (op != CUBLAS_OP_N) std::swap(m, n);
  return run({"cublasGemv", m, 1, n, alpha, strided(a, type, lda, op),
              strided(x, type, incx, CUBLAS_OP_T), beta, strided(y, type, m, CUBLAS_OP_N),
              isDoublePrecision(dtypeOf(type)) ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F,
              handle->narrowReductions});
}

/// Every cuBLASLt descriptor is a map of attributes here. Creation arguments have negative keys.
using Attributes = std::map<int, Index>;
enum Created { Type = -1, Rows = -2, Columns = -3, Leading = -4, ComputeType = -5 };

const Attributes& attributes(const void* descriptor) {
  return *static_cast<const Attributes*>(descriptor);
}

template <class Stored, class Handle>
cublasStatus_t create(Handle* handle, Stored value = {}) {
  *handle = reinterpret_cast<Handle>(new Stored(std::move(value)));
  ++standIn().liveHandles;
  return CUBLAS_STATUS_SUCCESS;
}

template <class Stored>
cublasStatus_t destroy(void* handle) {
  delete static_cast<Stored*>(handle);
  --standIn().liveHandles;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t set(void* descriptor, int attribute, const void* value, size_t bytes, bool isWide) {
  if (bytes != (isWide ? 8U : 4U)) {
    standIn().refusals.emplace_back("an attribute has the wrong size");
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  std::memcpy(&((*static_cast<Attributes*>(descriptor))[attribute] = 0), value, bytes);
  return CUBLAS_STATUS_SUCCESS;
}

}  // namespace

const char* cublasGetStatusString(cublasStatus_t status) {
  return status == CUBLAS_STATUS_EXECUTION_FAILED ? "the function failed to launch on the GPU"
                                                  : "an unsupported value was passed";
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) { return create<cublasContext>(handle); }
cublasStatus_t cublasDestroy(cublasHandle_t handle) { return destroy<cublasContext>(handle); }

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  handle->narrowReductions = (mode & CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) == 0;
  return CUBLAS_STATUS_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define STAND_IN_GEMV(name, T, type)                                                        \
  cublasStatus_t name(cublasHandle_t handle, cublasOperation_t trans, int64_t m, int64_t n, \
                      const T* alpha, const T* A, int64_t lda, const T* x, int64_t incx,    \
                      const T* beta, T* y, int64_t incy) {                                  \
    return gemv(handle, type, trans, m, n, alpha, A, lda, x, incx, beta, y, incy);          \
  }
// NOLINTEND(bugprone-macro-parentheses)
STAND_IN_GEMV(cublasSgemv_64, float, CUDA_R_32F)
STAND_IN_GEMV(cublasDgemv_64, double, CUDA_R_64F)
STAND_IN_GEMV(cublasCgemv_64, cuComplex, CUDA_C_32F)
STAND_IN_GEMV(cublasZgemv_64, cuDoubleComplex, CUDA_C_64F)

cublasStatus_t cublasGemmEx_64(cublasHandle_t handle, cublasOperation_t transa,
                               cublasOperation_t transb, int64_t m, int64_t n, int64_t k,
                               const void* alpha, const void* A, cudaDataType Atype, int64_t lda,
                               const void* B, cudaDataType Btype, int64_t ldb, const void* beta,
                               void* C, cudaDataType Ctype, int64_t ldc,
                               cublasComputeType_t computeType, cublasGemmAlgo_t /*algo*/) {
  return run({"cublasGemmEx", m, n, k, alpha, strided(A, Atype, lda, transa),
              strided(B, Btype, ldb, transb), beta, strided(C, Ctype, ldc, CUBLAS_OP_N),
              computeType, handle->narrowReductions});
}

cublasStatus_t cublasGemmStridedBatchedEx_64(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int64_t m, int64_t n,
    int64_t k, const void* alpha, const void* A, cudaDataType Atype, int64_t lda, long long strideA,
    const void* B, cudaDataType Btype, int64_t ldb, long long strideB, const void* beta, void* C,
    cudaDataType Ctype, int64_t ldc, long long strideC, int64_t batchCount,
    cublasComputeType_t computeType, cublasGemmAlgo_t /*algo*/) {
  return run({"cublasGemmStridedBatchedEx", m, n, k, alpha,
              strided(A, Atype, lda, transa, strideA, batchCount),
              strided(B, Btype, ldb, transb, strideB, batchCount), beta,
              strided(C, Ctype, ldc, CUBLAS_OP_N, strideC, batchCount), computeType,
              handle->narrowReductions});
}

cublasStatus_t cublasGemmBatchedEx_64(cublasHandle_t handle, cublasOperation_t transa,
                                      cublasOperation_t transb, int64_t m, int64_t n, int64_t k,
                                      const void* alpha, const void* const* Aarray,
                                      cudaDataType Atype, int64_t lda, const void* const* Barray,
                                      cudaDataType Btype, int64_t ldb, const void* beta,
                                      void* const* Carray, cudaDataType Ctype, int64_t ldc,
                                      int64_t batchCount, cublasComputeType_t computeType,
                                      cublasGemmAlgo_t /*algo*/) {
  for (const void* const* array :
       std::initializer_list<const void* const*>{Aarray, Barray, Carray}) {
    if (isOnDevice(static_cast<const void*>(array), batchCount * 8)) continue;
    standIn().refusals.emplace_back("a pointer array is not on the device");
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  const auto entries = [&](const void* const* array) {
    return std::vector<const void*>(array, array + batchCount);
  };
  return run({"cublasGemmBatchedEx",
              m,
              n,
              k,
              alpha,
              {entries(Aarray), Atype, lda, transa},
              {entries(Barray), Btype, ldb, transb},
              beta,
              {entries(Carray), Ctype, ldc},
              computeType,
              handle->narrowReductions,
              16});
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t* lightHandle) {
  return create<cublasLtContext>(lightHandle);
}
cublasStatus_t cublasLtDestroy(cublasLtHandle_t lightHandle) {
  return destroy<cublasLtContext>(lightHandle);
}
cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t matmulDesc) {
  return destroy<Attributes>(matmulDesc);
}
cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t matLayout) {
  return destroy<Attributes>(matLayout);
}
cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t pref) {
  return destroy<Attributes>(pref);
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* matmulDesc,
                                        cublasComputeType_t computeType, cudaDataType_t scaleType) {
  return create<Attributes>(matmulDesc, {{ComputeType, computeType},
                                         {Type, scaleType},
                                         {CUBLASLT_MATMUL_DESC_TRANSA, 0},
                                         {CUBLASLT_MATMUL_DESC_TRANSB, 0}});
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* matLayout, cudaDataType type,
                                          uint64_t rows, uint64_t cols, int64_t ld) {
  return create<Attributes>(matLayout, {{Type, type},
                                        {Rows, rows},
                                        {Columns, cols},
                                        {Leading, ld},
                                        {CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 1},
                                        {CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, 0}});
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* pref) {
  return create<Attributes>(
      pref, {{CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, CUBLASLT_REDUCTION_SCHEME_MASK},
             {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, 256},
             {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, 256},
             {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, 256},
             {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, 256}});
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t matmulDesc,
                                              cublasLtMatmulDescAttributes_t attr, const void* buf,
                                              size_t sizeInBytes) {
  return set(matmulDesc, attr, buf, sizeInBytes, false);
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t matLayout,
                                                cublasLtMatrixLayoutAttribute_t attr,
                                                const void* buf, size_t sizeInBytes) {
  return set(matLayout, attr, buf, sizeInBytes,
             attr == CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET);
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t pref,
                                                    cublasLtMatmulPreferenceAttributes_t attr,
                                                    const void* buf, size_t sizeInBytes) {
  return set(pref, attr, buf, sizeInBytes, attr == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES);
}

/// Suggests one algorithm, which takes every liberty that the preference leaves it.
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(
    cublasLtHandle_t /*lightHandle*/, cublasLtMatmulDesc_t /*operationDesc*/,
    cublasLtMatrixLayout_t /*Adesc*/, cublasLtMatrixLayout_t /*Bdesc*/,
    cublasLtMatrixLayout_t /*Cdesc*/, cublasLtMatrixLayout_t /*Ddesc*/,
    cublasLtMatmulPreference_t preference, int /*requestedAlgoCount*/,
    cublasLtMatmulHeuristicResult_t* heuristicResultsArray, int* returnAlgoCount) {
  const Attributes& wishes = attributes(preference);
  auto& algorithm = heuristicResultsArray[0].algo.data;
  algorithm[0] = wishes.at(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK) &
                 ~CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
  algorithm[1] = wishes.at(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES);
  algorithm[2] = wishes.at(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES);
  algorithm[3] = std::max(wishes.at(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES),
                          wishes.at(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES));
  *returnAlgoCount = 1;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t /*lightHandle*/, cublasLtMatmulDesc_t computeDesc,
                              const void* alpha, const void* A, cublasLtMatrixLayout_t Adesc,
                              const void* B, cublasLtMatrixLayout_t Bdesc, const void* beta,
                              const void* C, cublasLtMatrixLayout_t Cdesc, void* D,
                              cublasLtMatrixLayout_t Ddesc, const cublasLtMatmulAlgo_t* algo,
                              void* workspace, size_t workspaceSizeInBytes,
                              cudaStream_t /*stream*/) {
  const Attributes& matmul = attributes(computeDesc);
  const Attributes& out = attributes(Ddesc);
  const auto opA = static_cast<cublasOperation_t>(matmul.at(CUBLASLT_MATMUL_DESC_TRANSA));
  const auto opB = static_cast<cublasOperation_t>(matmul.at(CUBLASLT_MATMUL_DESC_TRANSB));
  const auto compute = static_cast<cublasComputeType_t>(matmul.at(ComputeType));
  const Index m = out.at(Rows);
  const Index n = out.at(Columns);
  const Index k = attributes(Adesc).at(opA == CUBLAS_OP_N ? Columns : Rows);
  bool valid = C == D && Cdesc == Ddesc &&
               isOnDevice(workspace, static_cast<Index>(workspaceSizeInBytes)) &&
               dtypeOf(static_cast<cudaDataType>(matmul.at(Type))) ==
                   sumsOf(dtypeOf(static_cast<cudaDataType>(out.at(Type))), compute);
  const auto read = [&](const void* first, const Attributes& layout, cublasOperation_t op,
                        Index rows, Index columns, std::uint64_t alignment) {
    const Index items = layout.at(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT);
    Matrices matrices =
        strided(first, static_cast<cudaDataType>(layout.at(Type)), layout.at(Leading), op,
                layout.at(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET), items);
    valid &= layout.at(op == CUBLAS_OP_N ? Rows : Columns) == rows &&
             layout.at(op == CUBLAS_OP_N ? Columns : Rows) == columns &&
             items == out.at(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT) &&
             faultIn(matrices, rows, columns, static_cast<Index>(alignment)) == nullptr;
    return matrices;
  };
  const Gemm gemm{"cublasLtMatmul",
                  m,
                  n,
                  k,
                  alpha,
                  read(A, attributes(Adesc), opA, m, k, algo->data[1]),
                  read(B, attributes(Bdesc), opB, k, n, algo->data[2]),
                  beta,
                  read(D, out, CUBLAS_OP_N, m, n, algo->data[3]),
                  compute,
                  algo->data[0] != 0};
  if (valid) return run(gemm);
  standIn().refusals.emplace_back(
      "cublasLtMatmul: the descriptors do not fit each other or the addresses");
  return CUBLAS_STATUS_INVALID_VALUE;
}
