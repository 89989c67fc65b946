// The bytes of a file or of standard input, and their fingerprint.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace stemdb::io {

class Input {
 public:
  /// "-" is standard input. `on_idle` is called ten times a second while a pipe has nothing to
  /// read.
  explicit Input(const std::string& path, std::function<void()> on_idle = {});
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  /// Appends `count` bytes, or fewer at the end. False if there were none.
  bool read(std::string& out, std::size_t count);

  /// For messages.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }
  /// A 128-bit hash of the bytes read so far, in hexadecimal.
  [[nodiscard]] std::string fingerprint() const;

 private:
  struct Hash;

  [[noreturn]] void fail() const;

  std::string name_;
  std::function<void()> on_idle_;
  std::unique_ptr<Hash> hash_;
  int descriptor_;
  std::uint64_t bytes_read_ = 0;
};

/// False for standard input, a pipe and the like.
bool can_be_read_again(const std::string& path);

}  // namespace stemdb::io
