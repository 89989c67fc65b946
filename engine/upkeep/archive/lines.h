// Writes and reads an archive line by line. docs/format.md defines it.
#pragma once

#include <array>
#include <functional>
#include <iosfwd>
#include <set>

#include "engine/upkeep/archive/json.h"

namespace stemdb::engine::upkeep {

class ArchiveWriter {
 public:
  /// It writes the first line.
  explicit ArchiveWriter(std::function<void(std::string_view)> write);

  /// Throws invalid_argument for a line past the limits.
  void put(std::string_view kind, auto line) { put_json(kind, write_json(line)); }
  void end();

 private:
  void put_json(std::string_view kind, Json content);

  std::function<void(std::string_view)> write_;
  std::uint64_t sum_ = 0;
};

/// Ask for each kind of line in the archive's order. What is malformed throws invalid_argument.
class ArchiveReader {
 public:
  /// It reads the first line.
  explicit ArchiveReader(std::istream& input);

  /// The next line, if it is of that kind.
  template <class Line>
  std::optional<Line> take(std::string_view kind) {
    if (!advance_to(kind)) return std::nullopt;
    return read_as<Line>(line_.front());
  }
  /// Expects the end line with its checksum, and nothing after it.
  void end();

  /// Of the line that was read last.
  [[nodiscard]] std::uint64_t number() const { return number_; }

 private:
  bool advance_to(std::string_view kind);
  bool read_line();
  bool read_text();

  std::istream& input_;
  std::size_t limit_;
  std::array<char, 4096> piece_{};
  std::string text_;
  Json line_;
  bool taken_ = true;
  std::set<std::string, std::less<>> asked_for_;
  std::uint64_t number_ = 0;
  std::uint64_t sum_ = 0;  // Of the lines that were taken before line_.
};

}  // namespace stemdb::engine::upkeep
