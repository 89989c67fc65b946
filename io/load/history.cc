#include "io/load/history.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "io/text/text.h"

namespace stemdb::io {
namespace {

// The key is this and the fingerprint. The value is "BYTES LINES UNENDED_BYTES".
constexpr std::string_view prefix = "imported:";

// False if the input ends sooner.
bool read_to(std::uint64_t offset, Input& input) {
  constexpr std::uint64_t step = 1 << 20;
  for (std::string bytes; input.bytes_read() < offset; bytes.clear()) {
    if (!input.read(bytes, std::min(step, offset - input.bytes_read()))) return false;
  }
  return true;
}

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
  Input input{path};
  KnownLines known;
  for (const auto& files : lines_) {
    if (!read_to(files.first, input)) break;
    const auto found = files.second.find(input.fingerprint());
    if (found != files.second.end()) known = found->second;
  }
  if (!read_to(input.bytes_read() + 1, input)) refuse_repeat(input);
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

void History::add_start(const std::string& path, std::uint64_t bytes, KnownLines lines) {
  if (!can_be_read_again(path)) return;
  if (Input input{path}; read_to(bytes, input)) add(input, lines);
}

}  // namespace stemdb::io
