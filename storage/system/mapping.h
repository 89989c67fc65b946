// A file's bytes in memory, shared with every other process.
#pragma once

#include "storage/system/bytes.h"
#include "storage/system/file.h"

namespace stemdb::storage {

/// It keeps the locks of the descriptor that it was made with alive, in a child of fork() too, so
/// that descriptor must never hold any.
class Mapping {
 public:
  enum class Access { read, write };

  /// `size` may exceed the file's, but touching a page past the end of the file is a fault.
  Mapping(int descriptor, std::uint64_t size, const std::filesystem::path& path,
          Access access = Access::read);
  /// The whole file, as long as it is now.
  explicit Mapping(const File& file, Access access = Access::read)
      : Mapping(file.descriptor(), file.size(), file.path(), access) {}
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  [[nodiscard]] ByteView bytes() const { return {start_, size_}; }
  [[nodiscard]] std::uint8_t* start() const { return start_; }

 private:
  std::uint8_t* start_ = nullptr;
  std::size_t size_;
};

/// The address space to reserve for a file of this size, so that it is seldom mapped again.
constexpr std::uint64_t with_room_to_grow(std::uint64_t size, std::uint64_t unit) {
  return (divide_up(size + size / 4, unit) + 1) * unit;
}

}  // namespace stemdb::storage
