#include "engine/sweep/kernel_choice.h"

#include <algorithm>
#include <filesystem>

#include "engine/core/number_text.h"
#include "engine/core/text.h"
#include "engine/problem/problem_text.h"

namespace matlens {
namespace {

namespace fs = std::filesystem;

bool isFile(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::string absolutePath(const std::string& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored).string();
}

/// Fills in the path and the function, and returns whether the kernel is in Python.
Result<bool> locate(KernelChoice& choice) {
  std::string& path = choice.path = choice.text.name;
  if (path.empty()) {
    return fail(ErrorCode::BadArgument, "Name a shared library, or file.py:function.");
  }
  const size_t colon = path.rfind(':');
  if (!isFile(path) && colon != std::string::npos && path.find('/', colon) == std::string::npos) {
    choice.function = path.substr(colon + 1);
    path.erase(colon);
    if (!namesKernel(path) && !isFile(path) && path.find('/') == std::string::npos) return true;
  }
  if (!isFile(path)) return fail(ErrorCode::BadFile, "There is no file {}.", path);
  const std::string extension = fs::path(path).extension();
  if (std::ranges::count(std::array{".c", ".cc", ".cpp", ".cu", ".rs"}, extension) > 0) {
    return fail(ErrorCode::BadFile,
                "{} is source code. Build a shared library from it first, as in: cc -O2 -shared "
                "-fPIC kernel.c -o kernel.so",
                path);
  }
  if (extension != ".py" && !choice.function.empty()) {
    return fail(ErrorCode::BadArgument,
                "A library's function is not named here. It is matlens_gemm or matlens_matmul, as "
                "matlens_kernel.h declares them.");
  }
  path = absolutePath(path);
  choice.text.name = choice.function.empty() ? path : path + ":" + choice.function;
  return extension == ".py";
}

Result<double> parseTimeout(const std::string& text) {
  MATLENS_TRY(const Value seconds, parseValue(text));
  if (seconds.imag() == 0 && seconds.real() > 0) return seconds.real();
  return fail(ErrorCode::BadArgument, "'{}' is not a number of seconds above 0.", text);
}

}  // namespace

std::string KernelChoice::title() const {
  return fs::path(text.name).filename().string() + (text.layout.empty() ? "" : ", " + text.layout);
}

std::string KernelChoice::arguments() const {
  std::string line;
  for (const KernelField& field : kernelFields) {
    const std::string& value = text.*field.member;
    if (!value.empty()) line += fmt::format(" --{} {}", field.name, shellQuoted(value));
  }
  return line.substr(1);
}

KernelChoice KernelChoice::with(KernelLayout other) const {
  KernelChoice choice = *this;
  choice.layout = other;
  choice.text.layout =
      other == KernelLayout::RowMajor ? "" : layoutNames[static_cast<size_t>(other)];
  return choice;
}

bool namesKernel(std::string_view path) {
  const std::string name = fs::path(path).filename();
  const size_t version = name.rfind(".so.");
  return name.ends_with(".py") || name.ends_with(".so") ||
         (version != std::string::npos &&
          name.find_first_not_of(".0123456789", version + 3) == std::string::npos);
}

Result<KernelChoice> parseKernel(KernelText text) {
  for (const KernelField& field : kernelFields) {
    text.*field.member = std::string(trimmed(text.*field.member));
  }
  if (text.python.find('/') != std::string::npos) text.python = absolutePath(text.python);
  text.torch = lowerCase(text.torch);
  KernelChoice choice{.text = text};
  MATLENS_TRY(const bool inPython, inField("kernel", locate(choice)));
  if (inPython) {
    choice.python = text.python.empty() ? "python3" : text.python;
  } else {
    choice.text.python = choice.text.torch = "";
  }
  if (!text.timeout.empty()) {
    MATLENS_TRY(choice.timeout, inField("timeout", parseTimeout(text.timeout)));
  }
  if (!text.layout.empty()) {
    MATLENS_TRY(choice.layout,
                inField("layout", parseChoice<KernelLayout>(text.layout, layoutNames)));
  }
  return choice;
}

}  // namespace matlens
