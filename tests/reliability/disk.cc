// The program's own definitions of these calls take the place of the C library's.
#include "tests/reliability/disk.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <span>
#include <string>
#include <utility>

namespace stemdb::testing {
namespace {

using Kind = DiskCall::Kind;

DiskWatch::Handler watcher;
std::atomic<bool> watching = false;

template <class... Args>
long intercept(const DiskCall& call, long number, Args... args) {
  if (!watching) return syscall(number, args...);
  long result = -1;
  int real_error = 0;
  watching = false;
  const int error = watcher(call, [&] {
    result = syscall(number, args...);
    real_error = errno;
  });
  watching = true;
  errno = error != 0 ? error : real_error;
  return error != 0 ? -1 : result;
}

}  // namespace

DiskWatch::DiskWatch(Handler handler) {
  watcher = std::move(handler);
  watching = true;
}

DiskWatch::~DiskWatch() { watching = false; }

int read_only_lock_error = 0;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

ssize_t pwrite(int file, const void* bytes, size_t size, off_t offset) {
  return intercept({Kind::write,
                    file,
                    static_cast<std::uint64_t>(offset),
                    {static_cast<const char*>(bytes), size}},
                   SYS_pwrite64, file, bytes, size, offset);
}

ssize_t writev(int file, const iovec* parts, int count) {
  if (!watching) return syscall(SYS_writev, file, parts, count);
  std::string bytes;
  for (const iovec& part : std::span{parts, static_cast<std::size_t>(count)}) {
    bytes.append(static_cast<const char*>(part.iov_base), part.iov_len);
  }
  return intercept({Kind::write, file, static_cast<std::uint64_t>(lseek(file, 0, SEEK_CUR)), bytes},
                   SYS_writev, file, parts, count);
}

int flock(int file, int operation) noexcept {
  if (read_only_lock_error == 0 || (operation & LOCK_EX) == 0 ||
      (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY)
    return static_cast<int>(syscall(SYS_flock, file, operation));
  errno = read_only_lock_error;
  return -1;
}

int fsync(int file) { return intercept({Kind::sync, file}, SYS_fsync, file); }
int fdatasync(int file) { return intercept({Kind::sync, file}, SYS_fdatasync, file); }

int posix_fallocate(int file, off_t offset, off_t size) {
  return intercept({Kind::allocate, file}, SYS_fallocate, file, 0, offset, size) == 0 ? 0 : errno;
}

int renameat2(int from_folder, const char* from, int to_folder, const char* to,
              unsigned flags) noexcept {
  return intercept({Kind::rename}, SYS_renameat2, from_folder, from, to_folder, to, flags);
}

int rename(const char* from, const char* to) noexcept {
  return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace stemdb::testing
