// Remembers which files a store has imported, by length and fingerprint, in its properties.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "tools/import/line_reader.h"

namespace stemdb::tools {

class History {
 public:
  explicit History(const std::map<std::string, std::string>& properties = {});

  /// How many lines at the start of the file were imported before it grew. Throws if that is all of
  /// it. Always 0 for a stream.
  [[nodiscard]] std::uint64_t known_lines(const std::string& path) const;
  /// Throws if the file, which has been read to its end, was imported before.
  void refuse_repeat(const Input& input) const;

  /// For a file that has been read to its end.
  void add(const LineReader& lines);
  /// The properties that record what was added.
  [[nodiscard]] const std::map<std::string, std::string>& additions() const { return additions_; }

 private:
  std::map<std::uint64_t, std::map<std::string, std::uint64_t>> lines_;  // By bytes, fingerprint.
  std::map<std::string, std::string> additions_;
};

}  // namespace stemdb::tools
