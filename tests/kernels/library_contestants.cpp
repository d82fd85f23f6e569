// MKL and oneDNN as contestants, called from C++ on the operands where they lie.

#include <mkl.h>

#include <oneapi/dnnl/dnnl.hpp>

#include "engine/backends/kernel_call.h"
#include "engine/core/scalar.h"
#include "tests/kernels/contestant.h"

namespace matlens::bench {
namespace {

struct Way {
  std::string name;
  std::function<void()> compute;
};

/// Plain row-major matrices, with their addresses listed.
struct Gemms {
  Gemms(const Product& product, const Job& job)
      : type(job.out.dtype()),
        threads(job.options.threads),
        batch(product.batch),
        m(product.rows[0].size),
        n(product.columns[0].size),
        k(product.sums[0].size) {
    const auto [row, column, sum] =
        std::array{product.rows[0].stride, product.columns[0].stride, product.sums[0].stride};
    transposeA = sum.a != 1 && k > 1 ? CblasTrans : CblasNoTrans;
    transposeB = column.b != 1 && n > 1 ? CblasTrans : CblasNoTrans;
    lda = transposeA == CblasTrans ? sum.a : std::max<Index>(row.a, k);
    ldb = transposeB == CblasTrans ? column.b : std::max<Index>(sum.b, n);
    ldc = std::max<Index>(row.out, n);
    for (Index item = 0; item < totalSize(batch); ++item) {
      const Offsets at = offsetsAt(batch, item) * traits(type).bytes;
      a.push_back(job.operands.a.data() + at.a);
      b.push_back(job.operands.b.data() + at.b);
      c.push_back(job.out.data() + at.out);
    }
  }

  /// Shares many matrices among the threads. The library shares out a lone one itself.
  template <class Multiply>
  void forEach(const Multiply& multiply) const {
    shareEvenly(std::ssize(c), c.size() > 1 ? threads : 1, [&](int, Index begin, Index end) {
      for (Index item = begin; item < end; ++item) multiply(a[item], b[item], c[item]);
    });
  }

  DType type;
  int threads;
  Axes batch;
  MKL_INT m, n, k, lda, ldb, ldc;
  CBLAS_TRANSPOSE transposeA, transposeB;
  std::vector<void*> a, b, c;
};

/// `Pointee` is what the library's pointers point to; complex scalars go by address.
template <class T, class Pointee, auto Gemm, auto Batch, auto Strided, auto Create, auto Kernel>
void addMkl(const std::shared_ptr<Gemms>& g, std::vector<Way>& ways) {
  static constexpr T one = 1, zero = 0;
  const auto scalar = [](const T& value) {
    if constexpr (isComplexScalar<T>)
      return &value;
    else
      return value;
  };
  const auto data = [](void* pointer) { return static_cast<Pointee*>(pointer); };
  ways.push_back({"a loop of gemm", [=] {
                    g->forEach([&](void* a, void* b, void* c) {
                      Gemm(CblasRowMajor, g->transposeA, g->transposeB, g->m, g->n, g->k,
                           scalar(one), data(a), g->lda, data(b), g->ldb, scalar(zero), data(c),
                           g->ldc);
                    });
                  }});
  const auto count = static_cast<MKL_INT>(g->c.size());
  if (count == 1) return;
  ways.push_back({"gemm_batch", [=] {
                    const auto inputs = [](std::vector<void*>& list) {
                      return reinterpret_cast<const Pointee**>(
                          const_cast<const void**>(list.data()));
                    };
                    Batch(CblasRowMajor, &g->transposeA, &g->transposeB, &g->m, &g->n, &g->k, &one,
                          inputs(g->a), &g->lda, inputs(g->b), &g->ldb, &zero,
                          reinterpret_cast<Pointee**>(g->c.data()), &g->ldc, 1, &count);
                  }});
  if (const Offsets step = g->batch[0].stride;
      g->batch.size() == 1 && step.out >= Index{g->m} * g->ldc) {
    ways.push_back({"gemm_batch_strided", [=] {
                      Strided(CblasRowMajor, g->transposeA, g->transposeB, g->m, g->n, g->k,
                              scalar(one), data(g->a[0]), g->lda, step.a, data(g->b[0]), g->ldb,
                              step.b, scalar(zero), data(g->c[0]), g->ldc, step.out, count);
                    }});
  }
  void* jit = nullptr;
  const auto status =
      Create(&jit, MKL_ROW_MAJOR, MKL_TRANSPOSE(g->transposeA), MKL_TRANSPOSE(g->transposeB), g->m,
             g->n, g->k, scalar(one), g->lda, g->ldb, scalar(zero), g->ldc);
  const std::shared_ptr<void> owner(jit, mkl_jit_destroy);
  if (status != MKL_JIT_SUCCESS) return;
  const auto kernel = reinterpret_cast<void (*)(void*, void*, void*, void*)>(Kernel(jit));
  ways.push_back({"a loop of its JIT kernel", [=] {
                    g->forEach([&](void* a, void* b, void* c) { kernel(owner.get(), a, b, c); });
                  }});
}

void addMkl(const Product& product, const Job& job, std::vector<Way>& ways) {
  const auto g = std::make_shared<Gemms>(product, job);
#define MATLENS_MKL(T, Pointee, x)                                                          \
  addMkl<T, Pointee, cblas_##x##gemm, cblas_##x##gemm_batch, cblas_##x##gemm_batch_strided, \
         mkl_cblas_jit_create_##x##gemm, mkl_jit_get_##x##gemm_ptr>(g, ways)
  if (g->type == DType::F32) MATLENS_MKL(float, float, s);
  if (g->type == DType::F64) MATLENS_MKL(double, double, d);
  if (g->type == DType::C64) MATLENS_MKL(std::complex<float>, void, c);
  if (g->type == DType::C128) MATLENS_MKL(std::complex<double>, void, z);
}

void addOneDnn(const Product& product, const Job& job, std::vector<Way>& ways) {
  using dnnl::memory;
  const DType type = job.out.dtype();
  if (isComplex(type) || type == DType::F64) return;
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  static const dnnl::stream stream(engine);
  const auto element = type == DType::F32   ? memory::data_type::f32
                       : type == DType::F16 ? memory::data_type::f16
                                            : memory::data_type::bf16;
  const auto view = [&](const Tensor& tensor, Index Offsets::* member, const Axis& row,
                        const Axis& column) {
    Axes axes = product.batch;
    axes.insert(axes.end(), {row, column});
    memory::dims sizes, strides;
    for (const Axis& axis : axes) {
      // An axis of one step takes any stride, but the fast kernels look for these.
      const bool single = axis.size == 1 || axis.stride.*member == 0;
      sizes.push_back(single ? 1 : axis.size);
      strides.push_back(!single ? axis.stride.*member : &axis == &axes.back() ? 1 : tensor.size());
    }
    return memory({sizes, element, strides}, engine, tensor.data());
  };
  const memory a = view(job.operands.a, &Offsets::a, product.rows[0], product.sums[0]);
  const memory b = view(job.operands.b, &Offsets::b, product.sums[0], product.columns[0]);
  const memory out = view(job.out, &Offsets::out, product.rows[0], product.columns[0]);
  const dnnl::matmul::primitive_desc plan(engine, a.get_desc(), b.get_desc(), out.get_desc(), {},
                                          true);
  if (plan && !std::string_view(plan.impl_info_str()).starts_with("ref")) {
    const std::unordered_map<int, memory> arguments{
        {DNNL_ARG_SRC, a}, {DNNL_ARG_WEIGHTS, b}, {DNNL_ARG_DST, out}};
    ways.push_back({plan.impl_info_str(),
                    [=, matmul = dnnl::matmul(plan)] { matmul.execute(stream, arguments); }});
  }
  if (type != DType::F32) return;
  ways.push_back({"a loop of sgemm", [g = std::make_shared<Gemms>(product, job)] {
                    g->forEach([&](void* left, void* right, void* sums) {
                      dnnl_sgemm(g->transposeA == CblasTrans ? 'T' : 'N',
                                 g->transposeB == CblasTrans ? 'T' : 'N', g->m, g->n, g->k, 1,
                                 static_cast<float*>(left), g->lda, static_cast<float*>(right),
                                 g->ldb, 0, static_cast<float*>(sums), g->ldc);
                    });
                  }});
}

/// The product as it was given, and as a user who reshapes a shared batch into rows would give it.
std::vector<Way> directWays(std::string_view name, const Job& job) {
  const auto add = [&](const Product& product, std::vector<Way>& ways) {
    name == "mkl" ? addMkl(product, job, ways) : addOneDnn(product, job, ways);
  };
  std::vector<Way> ways;
  const Product given = asPlainMatrices(job.plan.product);
  add(given, ways);
  const Product folded = fold(job.plan.product);
  if (folded.rows.size() + folded.columns.size() == 2 &&
      totalSize(folded.batch) < totalSize(given.batch)) {
    const size_t unfolded = ways.size();
    add(folded, ways);
    for (size_t i = unfolded; i < ways.size(); ++i) ways[i].name += ", folded";
  }
  return ways;
}

/// Eigen's casts would go one element at a time.
void convert(const Tensor& from, const Tensor& to, int threads) {
  const auto each = [&]<class From, class To>(const auto& eight) {
    const auto* source = reinterpret_cast<const From*>(from.data());
    auto* target = reinterpret_cast<To*>(to.data());
    shareEvenly(from.size(), threads, [&](int, Index i, Index end) {
      for (; i + 8 <= end; i += 8) eight(source + i, target + i);
      for (; i < end; ++i) target[i] = static_cast<To>(source[i]);
    });
  };
  using namespace Eigen::internal;
  if (from.dtype() == DType::F16)
    each.operator()<Eigen::half, float>(
        [](auto* x, auto* y) { pstoreu(y, Packet8f(_mm256_cvtph_ps(ploadu<Packet8h>(x)))); });
  if (from.dtype() == DType::BF16)
    each.operator()<Eigen::bfloat16, float>(
        [](auto* x, auto* y) { pstoreu(y, Bf16ToF32(ploadu<Packet8bf>(x))); });
  if (to.dtype() == DType::F16)
    each.operator()<float, Eigen::half>([](auto* x, auto* y) {
      pstoreu(y, Packet8h(_mm256_cvtps_ph(ploadu<Packet8f>(x), _MM_FROUND_TO_NEAREST_INT)));
    });
  if (to.dtype() == DType::BF16)
    each.operator()<float, Eigen::bfloat16>(
        [](auto* x, auto* y) { pstoreu(y, F32ToBf16(ploadu<Packet8f>(x))); });
}

}  // namespace

Ways waysOf(std::string_view name, const Job& job) {
  Ways ways;
  const bool narrow = traits(job.operation.dtype).bytes == 2;
  for (Way& way : directWays(name, job))
    ways.push_back(hostExecution(way.name, std::move(way.compute), {narrow, narrow}));
  if (!narrow) return ways;

  // Where a library is slow in 16 bits, its users go through float32.
  Job wide = job;
  for (Tensor* tensor : {&wide.operands.a, &wide.operands.b, &wide.out})
    *tensor = Tensor::allocate(DType::F32, tensor->shape()).value();
  for (const Way& way : directWays(name, wide)) {
    ways.push_back(hostExecution(way.name + ", through f32", [&job, wide, way] {
      convert(job.operands.a, wide.operands.a, job.options.threads);
      convert(job.operands.b, wide.operands.b, job.options.threads);
      way.compute();
      convert(wide.out, job.out, job.options.threads);
    }));
  }
  return ways;
}

}  // namespace matlens::bench
