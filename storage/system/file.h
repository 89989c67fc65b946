// An open file, with the locks and the durable operations that a store needs.
#pragma once

#include <sys/types.h>

#include <compare>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "storage/system/descriptor.h"

namespace stemdb::storage {

/// Throws an Error that reads "cannot ACTION 'PATH': CAUSE", with the code that fits
/// `error_number`.
[[noreturn]] void throw_system_error(int error_number, std::string_view action,
                                     const std::filesystem::path& path);

/// Tells one file from another, whatever their names.
struct FileId {
  dev_t device = 0;
  ino_t inode = 0;

  auto operator<=>(const FileId&) const = default;
};

/// Empty if nothing is there.
std::optional<FileId> id_of(const std::filesystem::path& path);

/// Makes a new or changed name in the folder that holds `path` durable.
void sync_folder_of(const std::filesystem::path& path);

/// Its locks belong to this object, not to the process, and go with it or with the process.
class File {
 public:
  /// Opens a regular file, for writing too if that is permitted.
  static File open(const std::filesystem::path& path);
  /// Creates an empty file, private to its owner. Empty if the name is taken.
  static std::optional<File> create(const std::filesystem::path& path);

  /// The same file, even if it has been moved or removed, without this one's locks.
  [[nodiscard]] File reopened() const;

  File(File&& other) noexcept = default;
  File& operator=(File&&) = delete;
  ~File();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] int descriptor() const { return descriptor_.get(); }
  [[nodiscard]] bool writable() const { return writable_; }
  /// True in a child of fork(), where the file is closed.
  [[nodiscard]] bool inherited() const { return descriptor_.inherited(); }
  [[nodiscard]] FileId id() const;
  [[nodiscard]] std::uint64_t size() const;

  /// False if the file ends first.
  [[nodiscard]] bool read(std::uint64_t offset, std::span<std::uint8_t> out) const;
  /// Claims disk space up to `size`, so that a write through a map cannot fault.
  void allocate(std::uint64_t size) const;

  /// An exclusive lock on the whole file, apart from those on bytes. False if another has it.
  ///
  /// A network file system may have no such lock for a file that is open only to read. From then on
  /// every lock is granted, and none is held or seen.
  [[nodiscard]] bool try_lock() const;
  void unlock() const;
  [[nodiscard]] bool has_locks() const { return has_locks_; }

  /// Advisory locks on single bytes, which need not exist. False if another stands in the way.
  [[nodiscard]] bool try_lock_byte(std::int64_t offset, bool exclusive) const;
  void unlock_byte(std::int64_t offset) const;
  /// Whether another holder has a lock in the range. A length of 0 has no end.
  [[nodiscard]] bool is_locked(std::int64_t offset, std::int64_t length) const;

 private:
  File(std::filesystem::path path, Descriptor descriptor, bool writable);

  std::filesystem::path path_;
  Descriptor descriptor_;
  bool writable_;
  mutable bool has_locks_ = true;
};

}  // namespace stemdb::storage
