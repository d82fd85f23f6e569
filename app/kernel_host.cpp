// The process in which a shared library's kernel runs: kernel-host CHANNEL MEMORY.
// engine/sweep/kernel_host.h describes what is said on the channel.

#include <dlfcn.h>
#include <sys/mman.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>

#include "engine/sweep/matlens_kernel.h"

namespace {

using Json = nlohmann::json;
using Sizes = std::vector<int64_t>;

class Host {
 public:
  explicit Host(int memoryFile) : memoryFile_(memoryFile) {}

  Json answer(const Json& request) {
    if (request.contains("open")) return open(request["open"]);
    if (request.contains("problem") && !load(request["problem"])) {
      return {{"unsupported", "Its process cannot map that much memory."}};
    }
    const int64_t calls = request["calls"];
    int status = MATLENS_DONE;
    const auto start = std::chrono::steady_clock::now();
    try {
      for (int64_t done = 0; done < calls && status == MATLENS_DONE; ++done) status = call();
    } catch (const std::exception& error) {
      return {{"raised", error.what()}};
    }
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (status == MATLENS_UNSUPPORTED) return {{"unsupported", "It returned MATLENS_UNSUPPORTED."}};
    if (status != MATLENS_DONE) return {{"status", status}};
    return {{"seconds", elapsed.count()}};
  }

 private:
  Json open(const Json& kernel) {
    if (kernel["threads"] > 0) setenv("OMP_NUM_THREADS", kernel["threads"].dump().c_str(), 1);
    void* library = dlopen(kernel["path"].get<std::string>().c_str(), RTLD_NOW);
    if (library == nullptr) return {{"refused", dlerror()}};
    gemm_ = reinterpret_cast<decltype(gemm_)>(dlsym(library, "matlens_gemm"));
    matmul_ = reinterpret_cast<decltype(matmul_)>(dlsym(library, "matlens_matmul"));
    gradients_ = reinterpret_cast<decltype(gradients_)>(dlsym(library, "matlens_gradients"));
    if (gemm_ == nullptr && matmul_ == nullptr) {
      return {
          {"refused",
           "It exports neither matlens_gemm nor matlens_matmul. Include matlens_kernel.h, which "
           "declares both, with C linkage."}};
    }
    return {{"device", matmul_ != nullptr ? "matlens_matmul" : "matlens_gemm"},
            {"simple", matmul_ == nullptr},
            {"gradients", gradients_ != nullptr}};
  }

  bool load(const Json& problem) {
    if (problem["bytes"] != mapped_) {
      if (mapped_ > 0) munmap(memory_, mapped_);
      memory_ = mmap(nullptr, problem["bytes"], PROT_READ | PROT_WRITE, MAP_SHARED, memoryFile_, 0);
      mapped_ = memory_ == MAP_FAILED ? 0 : problem["bytes"].get<size_t>();
      if (mapped_ == 0) return false;
    }
    const auto tensor = [&](const std::string& name) -> matlens_tensor {
      if (!problem["tensors"].contains(name)) return {};
      const Json& entry = problem["tensors"][name];
      const auto& [shape, strides] = sizes_[name] = {entry["shape"], entry["strides"]};
      return {static_cast<char*>(memory_) + entry["offset"].get<int64_t>(), std::ssize(shape),
              shape.data(), strides.data(), entry["conjugate"].get<bool>() ? 1 : 0};
    };
    static const std::map<std::string, matlens_dtype> types{
        {"float32", MATLENS_F32},   {"float64", MATLENS_F64},   {"float16", MATLENS_F16},
        {"bfloat16", MATLENS_BF16}, {"complex64", MATLENS_C64}, {"complex128", MATLENS_C128}};
    backward_ = problem["tensors"].contains("dout");
    call_ = {.a = tensor("a"),
             .b = tensor("b"),
             .out = tensor(backward_ ? "dout" : "out"),
             .threads = problem["threads"],
             .dtype = types.at(problem["dtype"]),
             .alpha = problem["alpha"][0],
             .alpha_imag = problem["alpha"][1],
             .beta = problem["beta"][0],
             .beta_imag = problem["beta"][1],
             .c = tensor("c"),
             .heads = problem["heads"],
             .kv_heads = problem["kv_heads"],
             .split_columns = problem["split"] == "columns" ? 1 : 0,
             .size = sizeof(matlens_call)};
    da_ = tensor("da");
    db_ = tensor("db");
    matrix_ = problem["mnk"].get<Sizes>();
    batch_ = problem["batch"].get<std::vector<Sizes>>();
    return true;
  }

  int call() const {
    if (backward_) return gradients_(&call_, &da_, &db_);
    if (matmul_ != nullptr) return matmul_(&call_);
    multiplyItems(0, static_cast<float*>(call_.a.data), static_cast<float*>(call_.b.data),
                  static_cast<float*>(call_.out.data));
    return MATLENS_DONE;
  }

  void multiplyItems(size_t axis, const float* a, const float* b, float* out) const {
    if (axis == batch_.size()) return gemm_(matrix_[0], matrix_[1], matrix_[2], a, b, out);
    const Sizes& loop = batch_[axis];
    for (int64_t i = 0; i < loop[0]; ++i) {
      multiplyItems(axis + 1, a + i * loop[1], b + i * loop[2], out + i * loop[3]);
    }
  }

  decltype(&matlens_gemm) gemm_ = nullptr;
  decltype(&matlens_matmul) matmul_ = nullptr;
  decltype(&matlens_gradients) gradients_ = nullptr;

  int memoryFile_;
  void* memory_ = nullptr;
  size_t mapped_ = 0;

  matlens_call call_{};
  matlens_tensor da_{}, db_{};
  bool backward_ = false;
  std::map<std::string, std::pair<Sizes, Sizes>> sizes_;  ///< What the tensors point to.
  Sizes matrix_;
  std::vector<Sizes> batch_;  ///< For each axis its size, and the strides of A, B and Out.
};

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  if (argc != 3) return 2;
  const int channel = std::stoi(argv[1]);
  Host host(std::stoi(argv[2]));
  // What a kernel prints just before it crashes must not stay in a buffer.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  std::FILE* requests = fdopen(channel, "r");
  char* line = nullptr;
  size_t capacity = 0;
  while (getline(&line, &capacity, requests) > 0) {
    const Json reply = host.answer(Json::parse(line));
    dprintf(channel, "%s\n", reply.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
  }
  std::free(line);
  return 0;
}
