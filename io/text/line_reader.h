// A file as lines of valid UTF-8.
#pragma once

#include <iconv.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/input.h"

namespace stemdb::io {

inline constexpr std::size_t line_bytes_limit = std::size_t{32} << 20;

/// Lines end with LF or CRLF, or with CR in a file that has no LF. A line keeps its ending, and is
/// valid until the next call.
class LineReader {
 public:
  /// `encoding` is a name that iconv knows. Without one, the file is UTF-8, or UTF-16 with a BOM.
  explicit LineReader(const std::string& path, std::string encoding = {}, Pace pace = {});

  /// If the input is live, a line that is too long or not UTF-8 throws BadRow, and more may follow.
  std::optional<std::string_view> next();
  /// Whether the input is live, and next() would have to read more of it.
  [[nodiscard]] bool would_wait() const;
  /// The first lines, which next() will still return. Call it before next(). Of a live input it
  /// waits for only `least`, and with `past_comments` for one that does not start with #.
  std::vector<std::string_view> head(std::size_t least, bool past_comments = false);

  /// For text that is not in lines: what comes next, unchecked. It is shorter than `least` only at
  /// the end.
  std::string_view peek(std::size_t least);
  void pass(std::size_t bytes) { at_ += bytes; }
  /// How many of the input's bytes lie behind. Empty if they are in another encoding.
  [[nodiscard]] std::optional<std::uint64_t> offset() const;

  /// Of the line last returned, from 1.
  [[nodiscard]] std::uint64_t number() const { return number_; }
  [[nodiscard]] const Input& input() const { return input_; }

  /// The bytes of the line last returned, if it has no ending. Otherwise 0.
  [[nodiscard]] std::size_t unended_bytes() const { return unended_bytes_; }
  /// Has next() note the bytes of that line, without its ending.
  void measure(std::uint64_t line) { measured_line_ = line; }
  [[nodiscard]] std::size_t measured_bytes() const { return measured_bytes_; }

  [[nodiscard]] char ending() const { return ending_; }

  /// Throws an error that names the file and the line.
  [[noreturn]] void refuse(std::uint64_t line, std::string_view cause) const;

 private:
  bool fill();
  void decode();

  Input input_;
  std::unique_ptr<void, int (*)(iconv_t)> decoder_{nullptr, iconv_close};
  std::string undecoded_;
  std::string text_;
  std::size_t at_ = 0;
  char ending_ = '\n';
  std::uint64_t number_ = 0;
  std::size_t unended_bytes_ = 0;
  std::uint64_t measured_line_ = 0;
  std::size_t measured_bytes_ = 0;
};

inline std::string_view without_ending(std::string_view line) {
  while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

/// A schema or a cue's vector.
std::string read_small_file(const std::string& path);

}  // namespace stemdb::io
