#include "app/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>

namespace matlens {

std::string formatColumns(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i + 1 < row.size(); ++i) {
      // UTF-8 continuation bytes take no room.
      const size_t width =
          std::ranges::count_if(row[i], [](char byte) { return (byte & 0xc0) != 0x80; });
      widths[i] = std::max(widths[i], width + 2);
    }
  }
  std::string text;
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) text += fmt::format("{:{}}", row[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::jthread showProgress(const Progress& progress) {
  if (isatty(STDERR_FILENO) == 0) return {};
  return std::jthread([&progress](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any wake;
    while (!wake.wait_for(lock, stop, std::chrono::milliseconds(250),
                          [&] { return stop.stop_requested(); })) {
      fmt::print(stderr, "\r{} {:.0f}%\x1b[K", progress.stage(), progress.fraction() * 100);
    }
    fmt::print(stderr, "\r\x1b[K");
  });
}

}  // namespace matlens
