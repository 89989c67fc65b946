#include "storage/system/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "stemdb/error.h"

namespace stemdb::storage {
namespace {

ErrorCode code_for(int error_number) {
  switch (error_number) {
    case ENOENT:
      return ErrorCode::not_found;
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
    case ENOMEM:
      return ErrorCode::no_space;
    case EROFS:
      return ErrorCode::read_only;
    default:
      return ErrorCode::io;
  }
}

template <class Call>
auto despite_signals(Call call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

struct flock byte_range(int type, std::int64_t offset, std::int64_t length) {
  struct flock range {};
  range.l_type = static_cast<short>(type);
  range.l_whence = SEEK_SET;
  range.l_start = offset;
  range.l_len = length;
  return range;
}

}  // namespace

void throw_system_error(int error_number, std::string_view action,
                        const std::filesystem::path& path) {
  throw Error(code_for(error_number),
              fmt::format("cannot {} '{}': {}{}", action, path.string(),
                          std::generic_category().message(error_number),
                          error_number == EMFILE ? "; `ulimit -n` raises the limit" : ""));
}

std::optional<FileId> id_of(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) == 0) return FileId{status.st_dev, status.st_ino};
  if (errno != ENOENT) throw_system_error(errno, "open", path);
  return std::nullopt;
}

void sync_folder_of(const std::filesystem::path& path) {
  const auto folder = std::filesystem::absolute(path).parent_path();
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) throw_system_error(errno, "open", folder);
  const int error_number = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  if (error_number != 0) throw_system_error(error_number, "sync", folder);
}

File File::open(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) throw_system_error(errno, "open", path);
  if (!S_ISREG(status.st_mode)) {
    throw Error(ErrorCode::not_a_store,
                fmt::format("'{}' is not a stemdb store: it is {}", path.string(),
                            S_ISDIR(status.st_mode) ? "a directory" : "not a regular file"));
  }
  Descriptor for_writing{path, O_RDWR};
  if (for_writing.get() >= 0) return {path, std::move(for_writing), true};
  Descriptor for_reading{path, O_RDONLY};
  if (for_reading.get() < 0) throw_system_error(errno, "open", path);
  return {path, std::move(for_reading), false};
}

std::optional<File> File::create(const std::filesystem::path& path) {
  Descriptor created{path, O_RDWR | O_CREAT | O_EXCL};
  if (created.get() >= 0) return File{path, std::move(created), true};
  if (errno != EEXIST) throw_system_error(errno, "create", path);
  return std::nullopt;
}

File File::reopened() const {
  if (id_of(path_) == id()) {
    if (File named = open(path_); named.id() == id()) return named;
  }
  return open(fmt::format("/proc/self/fd/{}", descriptor()));
}

File::File(std::filesystem::path path, Descriptor descriptor, bool writable)
    : path_(std::move(path)), descriptor_(std::move(descriptor)), writable_(writable) {}

// Closing is not enough while a child that was just started still has the descriptor.
File::~File() {
  if (descriptor() < 0) return;
  auto everything = byte_range(F_UNLCK, 0, 0);
  fcntl(descriptor(), F_OFD_SETLK, &everything);
  unlock();
}

FileId File::id() const {
  struct stat status {};
  if (fstat(descriptor(), &status) != 0) throw_system_error(errno, "examine", path_);
  return {status.st_dev, status.st_ino};
}

std::uint64_t File::size() const {
  const off_t end = lseek(descriptor(), 0, SEEK_END);
  if (end < 0) throw_system_error(errno, "examine", path_);
  return end;
}

bool File::read(std::uint64_t offset, std::span<std::uint8_t> out) const {
  const ssize_t count = despite_signals(
      [&] { return pread(descriptor(), out.data(), out.size(), static_cast<off_t>(offset)); });
  if (count < 0) throw_system_error(errno, "read", path_);
  return static_cast<std::size_t>(count) == out.size();
}

void File::allocate(std::uint64_t size) const {
  const std::uint64_t current = this->size();
  if (current >= size) return;
  const int error_number = posix_fallocate(descriptor(), static_cast<off_t>(current),
                                           static_cast<off_t>(size - current));
  if (error_number != 0) throw_system_error(error_number, "extend", path_);
}

bool File::try_lock() const {
  if (flock(descriptor(), LOCK_EX | LOCK_NB) == 0) return true;
  if (errno == EWOULDBLOCK) return false;
  if (writable_ || (errno != EBADF && errno != ENOLCK && errno != ENOSYS && errno != EOPNOTSUPP))
    throw_system_error(errno, "lock", path_);
  has_locks_ = false;
  return true;
}

void File::unlock() const { flock(descriptor(), LOCK_UN); }

bool File::try_lock_byte(std::int64_t offset, bool exclusive) const {
  auto range = byte_range(exclusive ? F_WRLCK : F_RDLCK, offset, 1);
  if (!has_locks_ || fcntl(descriptor(), F_OFD_SETLK, &range) == 0) return true;
  if (errno != EAGAIN) throw_system_error(errno, "lock", path_);
  return false;
}

void File::unlock_byte(std::int64_t offset) const {
  auto range = byte_range(F_UNLCK, offset, 1);
  fcntl(descriptor(), F_OFD_SETLK, &range);
}

bool File::is_locked(std::int64_t offset, std::int64_t length) const {
  if (!has_locks_) return false;
  auto range = byte_range(F_WRLCK, offset, length);
  if (fcntl(descriptor(), F_OFD_GETLK, &range) != 0) throw_system_error(errno, "lock", path_);
  return range.l_type != F_UNLCK;
}

}  // namespace stemdb::storage
