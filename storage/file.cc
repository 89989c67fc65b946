#include "storage/file.h"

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
  throw Error(code_for(error_number), fmt::format("cannot {} '{}': {}", action, path.string(),
                                                  std::generic_category().message(error_number)));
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
  int descriptor = ::open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (descriptor >= 0) return {path, descriptor, true};
  descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw_system_error(errno, "open", path);
  return {path, descriptor, false};
}

std::optional<File> File::create(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor >= 0) return File{path, descriptor, true};
  if (errno != EEXIST) throw_system_error(errno, "create", path);
  return std::nullopt;
}

File::File(std::filesystem::path path, int descriptor, bool writable)
    : path_(std::move(path)), descriptor_(descriptor), writable_(writable), owner_(getpid()) {}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      writable_(other.writable_),
      owner_(other.owner_) {}

File::~File() {
  if (descriptor_ < 0) return;
  if (!inherited()) {
    // Closing is not enough while a forked child still has the descriptor.
    auto everything = byte_range(F_UNLCK, 0, 0);
    fcntl(descriptor_, F_OFD_SETLK, &everything);
    unlock();
  }
  close(descriptor_);
}

bool File::inherited() const { return getpid() != owner_; }

FileId File::id() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) throw_system_error(errno, "examine", path_);
  return {status.st_dev, status.st_ino};
}

std::uint64_t File::size() const {
  const off_t end = lseek(descriptor_, 0, SEEK_END);
  if (end < 0) throw_system_error(errno, "examine", path_);
  return end;
}

bool File::read(std::uint64_t offset, std::span<std::uint8_t> out) const {
  const ssize_t count = despite_signals(
      [&] { return pread(descriptor_, out.data(), out.size(), static_cast<off_t>(offset)); });
  if (count < 0) throw_system_error(errno, "read", path_);
  return static_cast<std::size_t>(count) == out.size();
}

void File::allocate(std::uint64_t size) const {
  const std::uint64_t current = this->size();
  if (current >= size) return;
  const int error_number =
      posix_fallocate(descriptor_, static_cast<off_t>(current), static_cast<off_t>(size - current));
  if (error_number != 0) throw_system_error(error_number, "extend", path_);
}

void File::lock() const {
  if (despite_signals([&] { return flock(descriptor_, LOCK_EX); }) != 0) {
    throw_system_error(errno, "lock", path_);
  }
}

void File::unlock() const { flock(descriptor_, LOCK_UN); }

void File::lock_byte(std::int64_t offset, bool exclusive) const {
  auto range = byte_range(exclusive ? F_WRLCK : F_RDLCK, offset, 1);
  if (despite_signals([&] { return fcntl(descriptor_, F_OFD_SETLKW, &range); }) != 0) {
    throw_system_error(errno, "lock", path_);
  }
}

void File::unlock_byte(std::int64_t offset) const {
  auto range = byte_range(F_UNLCK, offset, 1);
  fcntl(descriptor_, F_OFD_SETLK, &range);
}

bool File::is_locked(std::int64_t offset, std::int64_t length) const {
  auto range = byte_range(F_WRLCK, offset, length);
  if (fcntl(descriptor_, F_OFD_GETLK, &range) != 0) throw_system_error(errno, "lock", path_);
  return range.l_type != F_UNLCK;
}

}  // namespace stemdb::storage
