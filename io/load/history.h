// Remembers which files a store has imported, by length and fingerprint, in its properties.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "io/text/input.h"

namespace stemdb::io {

/// The lines, or items of JSON, at the start of a file that an import has dealt with.
struct KnownLines {
  std::uint64_t count = 0;
  std::uint64_t unended_bytes = 0;  ///< Of the last, if it had no ending and so may have been cut.
};

class History {
 public:
  explicit History(const std::map<std::string, std::string>& properties = {});

  /// What was imported of the file before it grew. Throws if that is all of it. None for a stream.
  [[nodiscard]] KnownLines known_lines(const std::string& path) const;
  /// Throws if the file, which has been read to its end, was imported before.
  void refuse_repeat(const Input& input) const;

  /// For a file that has been read to its end.
  void add(const Input& input, KnownLines lines);
  /// For a file that grows before its last bytes, as a JSON array does.
  void add_start(const std::string& path, std::uint64_t bytes, KnownLines lines);
  /// The properties that record what was added.
  [[nodiscard]] const std::map<std::string, std::string>& additions() const { return additions_; }

 private:
  std::map<std::uint64_t, std::map<std::string, KnownLines>> lines_;  // By bytes, fingerprint.
  std::map<std::string, std::string> additions_;
};

}  // namespace stemdb::io
