// Standard output for data, and standard error for everything else.
#pragma once

#include <chrono>
#include <exception>
#include <string_view>

namespace stemdb::tools {

/// The reader of standard output has gone, as `head` does. That is no failure.
class ClosedPipe : public std::exception {};

/// Buffered. Throws ClosedPipe, or an error if the output cannot be written. On a terminal,
/// control characters other than the line feed are shown as escapes.
void print(std::string_view text);
void flush_output();

/// One line on standard error, with "stemdb: " before it. It may quote any input.
void notice(std::string_view message);
/// Lines on standard error, as they are but for control characters.
void notice_lines(std::string_view lines);
/// Writes what output is left, if it can, and then the message.
void report_failure(std::string_view message) noexcept;

/// A line on standard error that is rewritten on a terminal, and repeated seldom elsewhere.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Cheap enough for every few thousand rows. Short jobs show nothing.
  void show(std::string_view status);

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace stemdb::tools
