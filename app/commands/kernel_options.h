#pragma once

#include "app/arguments.h"
#include "engine/sweep/kernel_choice.h"

// The options that `run` and `sweep` share.
namespace matlens {

inline std::vector<Option> withKernelOptions(std::vector<Option> others) {
  std::vector<Option> options;
  for (const auto& [name, member, valueName, help] : kernelFields) {
    options.push_back({std::string(name), std::string(valueName), std::string(help)});
  }
  options.insert(options.end(), others.begin(), others.end());
  return options;
}

/// An empty --kernel, as from an unset shell variable, must not test our back end in its place.
inline Result<KernelText> kernelTextOf(const Arguments& arguments) {
  KernelText text;
  for (const KernelField& field : kernelFields) {
    text.*field.member = arguments.value(std::string(field.name));
  }
  if (arguments.values.contains("kernel")) MATLENS_CHECK(parseKernel(text));
  return text;
}

}  // namespace matlens
