#include "storage/lmdb/admission.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <thread>

#include "storage/lmdb/inspection.h"

namespace stemdb::storage {
namespace {

constexpr std::int64_t writer_byte = 0;
constexpr std::int64_t waiting_byte = 2;  // Shared by those who wait to write.
constexpr std::int64_t first_user_byte = 16;
constexpr std::int64_t lockless_user_byte = first_user_byte + 1;

bool holds_something_else(const File& lock) {
  constexpr std::array<std::uint8_t, 4> lmdb_magic{0xDE, 0xC0, 0xEF, 0xBE};
  std::array<std::uint8_t, 4> start{};
  if (!lock.read(0, start)) return lock.size() != 0;
  return start != lmdb_magic && start != std::array<std::uint8_t, 4>{};
}

// For a store that nobody has open. False if that is not permitted.
bool ready_lock_file(const File& store, std::uint64_t size) {
  const auto path = lock_path_of(store.path());
  if (id_of(path)) {
    if (faccessat(AT_FDCWD, path.c_str(), R_OK | W_OK, AT_EACCESS) != 0) return false;
    const File lock = File::open(path);
    if (holds_something_else(lock)) {
      throw Error(ErrorCode::io, fmt::format("'{}' is in the way of the store's lock file; move it",
                                             path.string()));
    }
    if (!lock.is_locked(0, 0)) {
      lock.allocate(size);
      return true;
    }
    // Its users have a store open that once had this name.
    if (unlink(path.c_str()) != 0) throw_system_error(errno, "replace", path);
  }
  // A lock file made by someone who can only read could shut the store's owner out.
  if (!store.writable()) return false;
  struct stat status {};
  if (fstat(store.descriptor(), &status) != 0) throw_system_error(errno, "examine", store.path());
  const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor < 0 && (errno == EACCES || errno == EROFS || errno == EPERM)) return false;
  if (descriptor < 0) throw_system_error(errno, "create", path);
  // Whoever may use the store may use its lock file, as far as this process can arrange it.
  [[maybe_unused]] const int owned = fchown(descriptor, status.st_uid, status.st_gid);
  fchmod(descriptor, (status.st_mode & 0666) | 0600);
  close(descriptor);
  File::open(path).allocate(size);
  return true;
}

}  // namespace

std::filesystem::path lock_path_of(const std::filesystem::path& store) {
  return store.string() + "-lock";
}

std::filesystem::path partial_path_of(const std::filesystem::path& target) {
  return target.string() + ".stemdb-partial";
}

File enter(const std::filesystem::path& path, const Patience& patience) {
  // Other openers hold the lock for a moment too, and that must not count as a writer.
  Patience lenient = patience;
  if (lenient.timeout)
    lenient.timeout = std::max<Duration>(*lenient.timeout, std::chrono::seconds{1});
  Wait wait{lenient, path};
  while (true) {
    std::error_code error;
    const auto real = std::filesystem::canonical(path, error);
    if (error) throw_system_error(error.value(), "open", path);
    File store = File::open(real);
    wait.until([&] { return store.try_lock(); });
    // The one we waited for may have replaced or removed the file.
    if (id_of(real) == store.id()) return store;
  }
}

bool has_other_users(const File& store) { return store.is_locked(first_user_byte, 0); }

bool admit(const File& store, std::uint64_t lock_file_size) {
  const auto lock_path = lock_path_of(store.path());
  bool locking = false;
  if (has_other_users(store)) {
    expect_page_size(store);
    locking = faccessat(AT_FDCWD, lock_path.c_str(), R_OK | W_OK, AT_EACCESS) == 0;
  } else {
    preflight(store);
    locking = store.has_locks() && ready_lock_file(store, lock_file_size);
  }
  std::int64_t byte = lockless_user_byte;
  if (locking)
    byte += 1 + static_cast<std::int64_t>(id_of(lock_path).value_or(FileId{}).inode << 2 >> 2);
  if (store.is_locked(first_user_byte, byte - first_user_byte) || store.is_locked(byte + 1, 0) ||
      !store.try_lock_byte(byte, false)) {
    throw Error(ErrorCode::busy,
                fmt::format("'{}' is open in a process with which this one cannot share '{}': the "
                            "store has two names, or one of the two may not write that file",
                            store.path().string(), lock_path.string()));
  }
  return locking;
}

void lock_for_writing(const File& store, Wait& wait) {
  // Those who wait only try now and then, and would never find a busy writer's lock free.
  if (store.is_locked(waiting_byte, 1)) std::this_thread::sleep_for(2 * Wait::longest_pause);
  if (store.try_lock_byte(writer_byte, true)) return;
  static_cast<void>(store.try_lock_byte(waiting_byte, false));
  try {
    wait.until([&] { return store.try_lock_byte(writer_byte, true); });
  } catch (...) {
    store.unlock_byte(waiting_byte);
    throw;
  }
  store.unlock_byte(waiting_byte);
}

void unlock_after_writing(const File& store) { store.unlock_byte(writer_byte); }

}  // namespace stemdb::storage
