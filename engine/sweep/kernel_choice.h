#pragma once

#include <array>
#include <string>
#include <string_view>

#include "engine/core/error.h"

namespace matlens {

/// How a foreign kernel's operands lie in memory, before any transpose.
enum class KernelLayout { RowMajor, ColumnMajor, Padded };
inline constexpr std::array<std::string_view, 3> layoutNames{"row-major", "column-major", "padded"};

/// A foreign kernel as it was typed. An empty field takes its default. No document stores one.
struct KernelText {
  std::string name, python, torch, timeout, layout;

  bool operator==(const KernelText&) const = default;
};

struct KernelField {
  std::string_view name;  ///< The option, and Error::field.
  std::string KernelText::* member;
  std::string_view valueName, help;
};

inline constexpr std::array<KernelField, 5> kernelFields{{
    {"kernel", &KernelText::name, "KERNEL",
     "Your own kernel: a shared library, file.py:function or module:function"},
    {"python", &KernelText::python, "EXE", "The interpreter for a Python kernel (python3)"},
    {"torch", &KernelText::torch, "DEVICE",
     "Give it torch tensors on this device, such as cpu or cuda, instead of NumPy arrays"},
    {"timeout", &KernelText::timeout, "SECONDS",
     "After this long a call counts as a hang; large products get more (10)"},
    {"layout", &KernelText::layout, "NAME",
     "How its operands lie in memory: row-major, column-major or padded (row-major)"},
}};

struct KernelChoice {
  KernelText text;       ///< With absolute paths.
  std::string path;      ///< Of the library or Python file, or the name of a module.
  std::string function;  ///< Empty: the file's only function, or else `matmul`.
  std::string python;    ///< Empty for a library.
  double timeout = 10;
  KernelLayout layout = KernelLayout::RowMajor;

  /// "kernel.py:matmul"
  std::string title() const;
  /// The options that give this kernel, quoted for a POSIX shell.
  std::string arguments() const;
  KernelChoice with(KernelLayout other) const;
};

/// Whether a file's name is that of a shared library or of Python source.
bool namesKernel(std::string_view path);

/// Looks at names alone, and starts nothing.
Result<KernelChoice> parseKernel(KernelText text);

}  // namespace matlens
