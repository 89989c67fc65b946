#include "tools/import/history.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <stdexcept>

namespace stemdb::tools {
namespace {

// The key is this and the fingerprint. The value is "BYTES LINES".
constexpr std::string_view prefix = "imported:";

}  // namespace

History::History(const std::map<std::string, std::string>& properties) {
  for (const auto& property : properties) {
    std::uint64_t bytes = 0;
    std::uint64_t lines = 0;
    if (property.first.starts_with(prefix) &&
        std::istringstream{property.second} >> bytes >> lines) {
      lines_[bytes][property.first.substr(prefix.size())] = lines;
    }
  }
}

std::uint64_t History::known_lines(const std::string& path) const {
  if (!can_be_read_again(path)) return 0;
  constexpr std::uint64_t step = 1 << 20;
  const std::uint64_t size = std::filesystem::file_size(path);
  Input input{path};
  std::string bytes;
  std::uint64_t known = 0;
  for (const auto& files : lines_) {
    if (files.first > size) break;
    while (input.bytes_read() < files.first) {
      bytes.clear();
      if (!input.read(bytes, std::min(step, files.first - input.bytes_read()))) return known;
    }
    if (files.first == size) refuse_repeat(input);
    const auto found = files.second.find(input.fingerprint());
    if (found != files.second.end()) known = found->second;
  }
  return known;
}

void History::refuse_repeat(const Input& input) const {
  const auto files = lines_.find(input.bytes_read());
  if (files != lines_.end() && files->second.contains(input.fingerprint())) {
    throw std::runtime_error(input.name() +
                             " was already imported; --again adds its events a second time");
  }
}

void History::add(const LineReader& lines) {
  const Input& input = lines.input();
  lines_[input.bytes_read()][input.fingerprint()] = lines.number();
  additions_[std::string{prefix} + input.fingerprint()] =
      fmt::format("{} {}", input.bytes_read(), lines.number());
}

}  // namespace stemdb::tools
