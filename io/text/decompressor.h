// Unpacks gzip and zstd as they come.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace stemdb::io {

class Decompressor {
 public:
  virtual ~Decompressor() = default;

  /// Null unless the bytes start as gzip or zstd does.
  static std::unique_ptr<Decompressor> for_start(std::string_view bytes);
  /// Whether it takes more bytes to tell.
  static bool is_undecided(std::string_view bytes);

  /// Moves past what it takes of `in`, and returns how much of `out` it filled. Members may follow
  /// one another. Throws std::runtime_error for damage.
  virtual std::size_t unpack(std::string_view& in, std::span<char> out) = 0;

  bool is_inside_member = false;
};

}  // namespace stemdb::io
