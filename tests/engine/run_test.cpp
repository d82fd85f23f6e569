#include <sys/resource.h>

#include <QTemporaryDir>
#include <csignal>
#include <fstream>

#include "engine/io/open.h"
#include "engine/platform/atomic_file.h"
#include "engine/platform/memory.h"
#include "engine/platform/processor.h"
#include "engine/report/json.h"
#include "engine/report/saved_work.h"
#include "engine/report/table.h"
#include "engine/run/timing.h"
#include "tests/support/jobs.h"

using namespace matlens;
using namespace matlens::test;

namespace {

/// Each call takes the next of some made-up times.
class ScriptedExecution : public Execution {
 public:
  explicit ScriptedExecution(std::vector<double> seconds) : seconds_(std::move(seconds)) {}
  Result<double> time(Index calls) override {
    return seconds_[std::min(next_++, seconds_.size() - 1)] * static_cast<double>(calls);
  }
  Result<RunNotes> finish() override { return {}; }

 private:
  std::vector<double> seconds_;
  size_t next_ = 0;
};

}  // namespace

class RunTest : public QObject {
  Q_OBJECT

  std::filesystem::path write(const std::string& name, std::string_view contents) const {
    std::filesystem::path path = folder_->filePath(QString::fromStdString(name)).toStdString();
    std::filesystem::create_directories(path.parent_path());
    must(writeFile(path, contents));
    return path;
  }

  static Result<Results> run(const ProblemText& text, RunOptions options = {},
                             std::span<const Backend> backends = builtInBackends()) {
    Progress progress;
    options.repeats = 3;
    return runProblem(text, options, progress, backends);
  }

  std::optional<QTemporaryDir> folder_;

 private slots:
  void init() { folder_.emplace(); }

  void generatesTheSameValuesEverywhere() {
    const TestJob job = makeJob({.a = "200000", .b = "200000", .dtype = "f64", .seed = "7"});
    QCOMPARE(
        fmt::format("{:a} {:a}", job.operands.a.at(0).real(), job.operands.b.at(199999).real()),
        "-0x1.4817f8da44c68p+0 -0x1.837b06f981fbfp+0");
    std::array<double, 5> moments{};
    for (Index i = 0; i < 200000; ++i) {
      for (int power = 1; power < 5; ++power)
        moments[power] += std::pow(job.operands.a.at(i).real(), power) / 200000;
    }
    QVERIFY(std::abs(moments[1]) < 0.01 && std::abs(moments[2] - 1) < 0.015 &&
            std::abs(moments[4] - 3) < 0.1);
    QCOMPARE(LazyOperand(job.problem, Role::B).at(123456), job.operands.b.at(123456));
  }

  void summarisesSamples() {
    const Timing timing{{5, 1, 3, 2, 4}};
    QCOMPARE(timing.median(), 3.0);
    QCOMPARE(timing.minimum(), 1.0);
    QCOMPARE(timing.spread(), 2.0 / 3);
    QCOMPARE(timing.billionsPerSecond(6e9), 2.0);
  }

  void leavesOutTheWarmUpAndGroupsShortCalls() {
    Progress progress;
    ScriptedExecution execution({0.5, 1e-6});
    const Timing timing = must(measure(execution, {.repeats = 4}, progress));
    QCOMPARE(timing.samples, std::vector<double>(4, 1e-6));
    QCOMPARE(timing.callsPerSample, 64);
  }

  void failsABackEndThatWritesNothing() {
    const Backend idle{"idle", "Idle", backendNamed("cpu").probe,
                       [](const Job&) { return hostExecution("", [] {}); }};
    const Report report =
        must(run({.a = "3,0", .b = "0,4"}, {.backends = {"idle"}}, {&idle, 1})).report;
    QCOMPARE(report.runs[0].verdict->beyond, 12);
    QVERIFY(!report.allPass());
  }

  void skipsOnlyOptionalBackEnds() {
    std::array backends{backendNamed("cpu"), backendNamed("eigen")};
    backends[1].probe = [](const RunOptions&) -> Result<std::string> {
      return fail(ErrorCode::Unavailable, "Unplugged.");
    };
    const Report report =
        must(run({.a = "3", .b = "3"}, {.optionalBackends = {"eigen", "cpu"}}, backends)).report;
    QCOMPARE(std::ssize(report.runs), 1);
    QCOMPARE(report.skipped.at(0).reason, "Unplugged.");
    QCOMPARE(refusal(run({.a = "3", .b = "3"}, {.backends = {"eigen"}}, backends)).code,
             ErrorCode::Unavailable);
  }

  void refusesARunTooLargeForMemory() {
    const Error error = refusal(run({.a = "4096,96,8192,128", .b = "4096,96,128,8192"}));
    QCOMPARE(error.code, ErrorCode::Limit);
    VERIFY_CONTAINS(error.message, "needs 109 TB of memory (A 1.65 TB, B 1.65 TB, Out 106 TB)");
  }

  void seesTheLimitsOfAContainer() {
    const std::filesystem::path root = folder_->path().toStdString();
    write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:   8000 kB\n");
    QCOMPARE(availableMemory(root), 8192000.0);
    write("proc/self/cgroup", "4:memory:/old\n0::/pod/app\n");
    write("sys/fs/cgroup/pod/app/memory.max", "max\n");
    write("sys/fs/cgroup/pod/memory.max", "5000\n");
    write("sys/fs/cgroup/pod/memory.current", "3000\n");
    write("sys/fs/cgroup/pod/memory.stat", "anon 5\ninactive_file 400\nactive_file 100\n");
    QCOMPARE(availableMemory(root), 2500.0);
    write("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "1000\n");
    QCOMPARE(availableMemory(root), 1000.0);
    write("sys/fs/cgroup/pod/cpu.max", "50000 100000\n");
    QCOMPARE(defaultThreads(root), 1);
  }

  void savesAndReopensAReport() {
    const Backend broken = spoiledBackend([](const Job& job) { job.out.set(5, std::nan("")); });
    const ProblemText text{.a = "batch=2,3,4", .b = "5,4", .addend = "5", .transposeB = true};
    const Report report = must(run(text, {.backends = {"spoiled"}}, {&broken, 1})).report;
    const std::string saved = serialize({text, report});
    const SavedWork opened = must(deserialize(saved));
    QCOMPARE(opened.text, text);
    QCOMPARE(opened.report->runs[0].verdict->share.element, 5);
    QCOMPARE(serialize(opened), saved);
    for (size_t length = 0; length < saved.size() - 2; length += 97)
      QVERIFY(!deserialize(saved.substr(0, length)));
    VERIFY_CONTAINS(refusal(deserialize(R"({"matlens": 2})")).message, "newer");
    VERIFY_CONTAINS(refusal(deserialize("[1]")).message, "not a Matlens file");
  }

  void opensTheFirstFormatVersion() {
    const SavedWork work = must(loadWork(MATLENS_TEST_DATA "/version-1.matlens"));
    QCOMPARE(work.text.heads, "4");
    QCOMPARE(work.report->shape, Shape({3, 16}));
    QCOMPARE(work.report->runs.at(1).verdict->grade, Grade::Pass);
  }

  void keepsTheTypeOfEachTensor() {
    const Report report = must(run({.a = "3", .b = "3", .dtype = "f16", .outDtype = "f64"})).report;
    Json json = toJson(report);
    QCOMPARE(must(reportFromJson(json)).types.out, DType::F64);
    // As the first release wrote it.
    for (const char* field : {"dtype_a", "dtype_b", "dtype_c", "out_dtype"}) json.erase(field);
    QCOMPARE(must(reportFromJson(json)).types, TensorTypes{DType::F16});
  }

  void keepsTextFromBecomingAFormula() {
    Report report = must(run({.a = "3", .b = "3"})).report;
    report.runs[0].device = R"(=HYPERLINK("x"))";
    VERIFY_CONTAINS(toCsv(report), R"csv("cpu","'=HYPERLINK(""x"")","[3]")csv");
  }

  void keepsTheOldFileWhenTheDiskFills() {
    const std::filesystem::path path = write("kept.txt", "old");
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small{1000, before.rlim_max};
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const Result<void> written = writeFile(path, std::string(5000, 'x'));
    setrlimit(RLIMIT_FSIZE, &before);
    VERIFY_CONTAINS(refusal(written).message, "too large");
    QCOMPARE(std::filesystem::file_size(path), 3U);
    QCOMPARE(QDir(folder_->path()).entryList(QDir::Files), QStringList{"kept.txt"});
  }

  void survivesDamagedNpyFiles() {
    const TestJob job = makeJob({.a = "3,5", .b = "5"});
    const std::filesystem::path path = write("a.npy", "");
    must(saveTensor(path, job.operands.a));
    std::ifstream in(path, std::ios::binary);
    const std::string whole{std::istreambuf_iterator<char>(in), {}};
    const auto load = [&](const std::string& bytes) {
      std::ofstream(path, std::ios::binary) << bytes;
      return openTensor(path.string()).and_then([&](const TensorFile& file) {
        return loadTensor(file, DType::F32, *job.progress);
      });
    };
    QCOMPARE(must(load(whole)).at(14), job.operands.a.at(14));
    for (size_t length = 0; length < whole.size(); ++length)
      QCOMPARE(refusal(load(whole.substr(0, length))).code, ErrorCode::BadFile);
    for (size_t at = 0; at < 80; ++at) {
      for (const char byte : {'\0', '\xff', '9', '\'', '(', ':'}) {
        std::string bytes = whole;
        bytes[at] = byte;
        const Result<Tensor> tensor = load(bytes);
        QVERIFY(tensor ? tensor->size() <= std::ssize(bytes) / 4
                       : tensor.error().code == ErrorCode::BadFile);
      }
    }
  }
};

QTEST_APPLESS_MAIN(RunTest)
#include "run_test.moc"
