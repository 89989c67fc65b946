#include "io/load/history.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "io/text/text.h"

namespace stemdb::io {
namespace {

// The key is this and the fingerprint. The value is "BYTES LINES UNENDED_BYTES".
constexpr std::string_view prefix = "imported:";

}  // namespace

History::History(const std::map<std::string, std::string>& properties) {
  for (const auto& property : properties) {
    std::uint64_t bytes = 0;
    KnownLines lines;
    if (property.first.starts_with(prefix) &&
        std::istringstream{property.second} >> bytes >> lines.count >> lines.unended_bytes) {
      lines_[bytes][property.first.substr(prefix.size())] = lines;
    }
  }
}

KnownLines History::known_lines(const std::string& path) const {
  if (!can_be_read_again(path)) return {};
  constexpr std::uint64_t step = 1 << 20;
  std::error_code ignored;  // Input reports it.
  const std::uint64_t size = std::filesystem::file_size(path, ignored);
  Input input{path};
  std::string bytes;
  KnownLines known;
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
    refuse(input.name() + " was already imported; --again adds its events a second time");
  }
}

void History::add(const Input& input, KnownLines lines) {
  lines_[input.bytes_read()][input.fingerprint()] = lines;
  additions_[std::string{prefix} + input.fingerprint()] =
      fmt::format("{} {} {}", input.bytes_read(), lines.count, lines.unended_bytes);
}

}  // namespace stemdb::io
