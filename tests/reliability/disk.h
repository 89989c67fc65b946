// Stands between this program, LMDB included, and the system calls that change a store.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace stemdb::testing {

struct DiskCall {
  enum class Kind { write, sync, allocate, rename };

  Kind kind;
  int descriptor = -1;
  std::uint64_t offset = 0;
  std::string_view bytes{};
};

/// While one lives, it gets each call, and a function that really makes it. It returns 0, or the
/// errno with which the call then fails. Only one thread at a time may call the disk.
class DiskWatch {
 public:
  using Handler = std::function<int(const DiskCall& call, const std::function<void()>& perform)>;

  explicit DiskWatch(Handler handler);
  DiskWatch(const DiskWatch&) = delete;
  DiskWatch& operator=(const DiskWatch&) = delete;
  ~DiskWatch();
};

/// While it is not 0, an exclusive flock() of a file that is open only to read fails with this
/// errno, as on network file systems.
extern int read_only_lock_error;

}  // namespace stemdb::testing
