#include "engine/backends/conversion.h"

namespace matlens {
namespace {

/// Runs a copy of a job in the working type, and rounds its output into the job's own.
class ConvertedExecution : public Execution {
 public:
  explicit ConvertedExecution(const Job& job) : job_(job), out_(job.out) {}

  Result<void> prepare(const Backend::Prepare& inner) {
    const DType type = job_.operation.dtype = job_.types().working();
    for (Tensor* operand : {&job_.operands.a, &job_.operands.b, &job_.operands.addend}) {
      MATLENS_TRY(*operand, operand->converted(type));
    }
    // Converted too, so that an element that is never written keeps its NaN.
    MATLENS_TRY(job_.out, out_.converted(type));
    MATLENS_TRY(execution_, inner(job_));
    return {};
  }

  Result<double> time(Index calls) override { return execution_->time(calls); }

  Result<RunNotes> finish() override {
    MATLENS_TRY(RunNotes notes, execution_->finish());
    if (job_.out.dtype() != out_.dtype())
      convertElements(job_.out.dtype(), job_.out.data(), out_.dtype(), out_.data(), out_.size());
    notes.route += fmt::format(" Computed in {}; the conversions are not timed.",
                               traits(job_.out.dtype()).longName);
    return notes;
  }

 private:
  Job job_;
  Tensor out_;
  std::unique_ptr<Execution> execution_;
};

}  // namespace

Backend withConversions(Backend backend) {
  backend.prepare = [inner =
                         backend.prepare](const Job& job) -> Result<std::unique_ptr<Execution>> {
    if (job.types().areAlike()) return inner(job);
    auto execution = std::make_unique<ConvertedExecution>(job);
    MATLENS_CHECK(execution->prepare(inner));
    return execution;
  };
  return backend;
}

}  // namespace matlens
