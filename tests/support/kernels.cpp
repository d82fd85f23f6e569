#include "tests/support/kernels.h"

namespace matlens::test {
namespace {

Value times(Value a, Value b) {
  return a.imag() == 0 && b.imag() == 0 ? a.real() * b.real() : a * b;
}

}  // namespace

Kernel summing(DType sums, size_t block, size_t lanes, bool fused) {
  return [=](const TermFactors& factors) {
    std::vector<Value> running(std::min(lanes, factors.size() / block + 1));
    for (size_t k = 0; k < factors.size(); ++k) {
      const Value term = times(factors[k].first, factors[k].second);
      Value& sum = running[k / block % lanes];
      sum = roundTo(sums, sum + (fused ? term : roundTo(sums, term)));
    }
    Value total;
    for (const Value sum : running) total = roundTo(sums, total + sum);
    return total;
  };
}

Kernel pairwise(DType sums) {
  return [=](const TermFactors& factors) {
    std::vector<Value> terms;
    for (const auto& [a, b] : factors) terms.push_back(roundTo(sums, times(a, b)));
    for (size_t gap = 1; gap < terms.size(); gap *= 2) {
      for (size_t k = 0; k + gap < terms.size(); k += 2 * gap)
        terms[k] = roundTo(sums, terms[k] + terms[k + gap]);
    }
    return terms.empty() ? 0 : terms[0];
  };
}

Kernel truncating() {
  return [](const TermFactors& factors) {
    double sum = 0;
    for (size_t k = 0; k < factors.size(); ++k) {
      sum += factors[k].first.real() * factors[k].second.real();
      if (k % 4 == 3 || k + 1 == factors.size()) sum = traits(DType::F32).precision.truncate(sum);
    }
    return sum;
  };
}

Kernel reversed(const Kernel& kernel) {
  return [=](TermFactors factors) {
    std::ranges::reverse(factors);
    return kernel(std::move(factors));
  };
}

Kernel withInputs(const std::function<double(double)>& narrow, const Kernel& kernel) {
  return [=](TermFactors factors) {
    for (auto& [a, b] : factors) {
      a = {narrow(a.real()), narrow(a.imag())};
      b = {narrow(b.real()), narrow(b.imag())};
    }
    return kernel(std::move(factors));
  };
}

void computeWith(const TestJob& job, const Kernel& kernel) {
  const Problem& problem = job.problem;
  const DType sums = traits(problem.dtype).accumulator;
  const Index depth = job.plan.depth;
  const Index columns = job.plan.out.columns;
  fillWith(job.out, [&](Index element) {
    const Index row = element / columns;
    const Index firstOfB = row / job.plan.out.rows * depth * columns + element % columns;
    TermFactors factors(depth);
    for (Index k = 0; k < depth; ++k)
      factors[k] = {job.operands.a.at(row * depth + k), job.operands.b.at(firstOfB + k * columns)};
    const Value product = roundTo(sums, times(problem.alpha, kernel(std::move(factors))));
    return problem.readsAddend()
               ? roundTo(sums, product + roundTo(sums, times(problem.beta,
                                                             job.operands.addend.at(element))))
               : product;
  });
}

std::string firstDiagnosis(const Verdict& verdict) {
  return verdict.diagnoses.empty() ? std::string(nameOf(verdict.grade)) : verdict.diagnoses[0].id;
}

}  // namespace matlens::test
