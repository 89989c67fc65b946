// The bytes of a file or of standard input, unpacked if they are gzip or zstd, and their
// fingerprint.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/text/decompressor.h"

namespace stemdb::io {

/// How a pipe is read.
struct Pace {
  /// Called ten times a second while it has nothing to read, or is live.
  std::function<void()> on_idle{};
  bool live = false;  ///< What has come is passed on, without waiting for more.
};

class Input {
 public:
  /// "-" is standard input.
  explicit Input(const std::string& path, Pace pace = {});
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  /// Appends `count` bytes, or fewer at the end or if it is live. False if there were none.
  bool read(std::string& out, std::size_t count);
  [[nodiscard]] bool is_live() const { return pace_.live; }
  /// Whether read() would have to wait for a first byte.
  [[nodiscard]] bool is_idle(int milliseconds = 0) const;

  /// Reads on to the end if it is compressed, since damage may show only there.
  void check_for_damage();

  /// For messages.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }
  /// A 128-bit hash of the bytes read so far, in hexadecimal.
  [[nodiscard]] std::string fingerprint() const;

 private:
  struct Hash;

  std::size_t read_some(std::span<char> out);
  std::size_t read_descriptor(std::span<char> out);
  bool read_ahead();
  void await();
  [[noreturn]] void fail() const;

  std::string name_;
  Pace pace_;
  std::unique_ptr<Hash> hash_;
  int descriptor_;
  bool has_begun_ = false;
  std::unique_ptr<Decompressor> decompressor_;
  std::string ahead_;
  std::string_view unused_;  // The end of `ahead_`.
  std::uint64_t bytes_read_ = 0;
  std::chrono::steady_clock::time_point last_call_;  // Of on_idle.
};

/// False for standard input, a pipe and the like.
bool can_be_read_again(const std::string& path);

}  // namespace stemdb::io
