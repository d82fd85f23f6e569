#include <limits>

#include "engine/backends/cublas/launcher.h"

namespace matlens::cublas {
namespace {

constexpr int mostAlgorithms = 6;
constexpr std::string_view settingUp = "setting up cuBLASLt";

using MatrixLayoutOwner = Owned<cublasLtMatrixLayout_t, cublasLtMatrixLayoutDestroy>;

struct Descriptors {
  Owned<cublasLtMatmulDesc_t, cublasLtMatmulDescDestroy> matmul;
  MatrixLayoutOwner first, second, out;
};

/// Attributes are read by size, so each `value` must have exactly the documented type.
template <class Setter, class Owner, class Attribute, class T>
Result<void> set(Setter setter, const Owner& owner, Attribute attribute, T value) {
  return check(setter(owner.get(), attribute, &value, sizeof value), settingUp);
}

/// `rows` and `columns` are those after the operation.
Result<void> describeMatrix(MatrixLayoutOwner& layout, DType type, Input input, Index rows,
                            Index columns, Index items, Index stride) {
  if (input.op != Op::None) std::swap(rows, columns);
  MATLENS_CHECK(make(layout, settingUp, cublasLtMatrixLayoutCreate, dataType(type), rows, columns,
                     input.leading));
  MATLENS_CHECK(set(cublasLtMatrixLayoutSetAttribute, layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
                    static_cast<std::int32_t>(items)));
  return set(cublasLtMatrixLayoutSetAttribute, layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
             stride);
}

Result<void> describe(Descriptors& to, const Call& call, DType type) {
  MATLENS_CHECK(make(to.matmul, settingUp, cublasLtMatmulDescCreate, computeType(call.compute),
                     dataType(ScaleFactor::typeFor(type, call.compute))));
  MATLENS_CHECK(set(cublasLtMatmulDescSetAttribute, to.matmul, CUBLASLT_MATMUL_DESC_TRANSA,
                    static_cast<std::int32_t>(operation(call.first.op))));
  MATLENS_CHECK(set(cublasLtMatmulDescSetAttribute, to.matmul, CUBLASLT_MATMUL_DESC_TRANSB,
                    static_cast<std::int32_t>(operation(call.second.op))));
  MATLENS_CHECK(
      describeMatrix(to.first, type, call.first, call.m, call.k, call.items, call.stride.b));
  MATLENS_CHECK(
      describeMatrix(to.second, type, call.second, call.k, call.n, call.items, call.stride.a));
  return describeMatrix(to.out, type, {.leading = call.leadingOut}, call.m, call.n, call.items,
                        call.stride.out);
}

Result<std::vector<cublasLtMatmulHeuristicResult_t>> suggest(const Device& device, const Call& call,
                                                             const Descriptors& d,
                                                             bool narrowReductions) {
  Owned<cublasLtMatmulPreference_t, cublasLtMatmulPreferenceDestroy> preference;
  MATLENS_CHECK(make(preference, settingUp, cublasLtMatmulPreferenceCreate));
  const auto prefer = [&](auto attribute, auto value) {
    return set(cublasLtMatmulPreferenceSetAttribute, preference, attribute, value);
  };
  MATLENS_CHECK(prefer(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                       static_cast<std::uint64_t>(device.workspace.bytes())));
  // The other schemes join partial sums in the type of Out.
  MATLENS_CHECK(prefer(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
                       static_cast<std::uint32_t>(narrowReductions || traits(device.dtype).bytes > 2
                                                      ? CUBLASLT_REDUCTION_SCHEME_MASK
                                                      : CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE)));
  // Unless told otherwise it assumes 256 bytes, which the offset of a head can break.
  for (const auto& [attribute, tensor] :
       {std::pair(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, &Offsets::b),
        std::pair(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, &Offsets::a),
        std::pair(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, &Offsets::out),
        std::pair(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, &Offsets::out)}) {
    MATLENS_CHECK(
        prefer(attribute, static_cast<std::uint32_t>(alignment(call, tensor, device.dtype))));
  }
  std::vector<cublasLtMatmulHeuristicResult_t> results(mostAlgorithms);
  int found = 0;
  MATLENS_CHECK(check(
      cublasLtMatmulAlgoGetHeuristic(device.lt.get(), d.matmul.get(), d.first.get(), d.second.get(),
                                     d.out.get(), d.out.get(), preference.get(), mostAlgorithms,
                                     results.data(), &found),
      settingUp));
  results.resize(found);
  return results;
}

}  // namespace

std::vector<Launch> bindLtCalls(const Device& device, const std::vector<Call>& calls,
                                bool narrowReductions) {
  const Call& call = calls[0];
  const bool applies = calls.size() == 1 &&
                       (call.routine == Routine::Gemm || call.routine == Routine::StridedBatched) &&
                       std::max({call.m, call.n, call.k, call.first.leading, call.second.leading,
                                 call.leadingOut}) <= std::numeric_limits<int>::max();
  const auto d = std::make_shared<Descriptors>();
  if (!applies || !describe(*d, call, device.dtype)) return {};

  const ScaleFactor alpha(call.alpha, device.dtype, call.compute);
  const ScaleFactor beta(call.beta, device.dtype, call.compute);
  std::vector<Launch> launches;
  for (const auto& suggestion : suggest(device, call, *d, narrowReductions)
                                    .value_or(std::vector<cublasLtMatmulHeuristicResult_t>())) {
    launches.emplace_back(
        [&device, &call, d, alpha, beta, algorithm = suggestion.algo]() -> Result<void> {
          for (Index step = 0; step < totalSize(call.loop); ++step) {
            const auto [first, second, out] =
                device.addresses(call, call.start + offsetsAt(call.loop, step));
            MATLENS_CHECK(
                check(cublasLtMatmul(device.lt.get(), d->matmul.get(), alpha.data(), first,
                                     d->first.get(), second, d->second.get(), beta.data(), out,
                                     d->out.get(), out, d->out.get(), &algorithm,
                                     device.workspace.data(), device.workspace.bytes(), nullptr),
                      "multiplying with cuBLASLt"));
          }
          return {};
        });
  }
  return launches;
}

}  // namespace matlens::cublas
