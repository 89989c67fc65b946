// Owning types for LMDB's handles, over its one unnamed database with 64-bit keys.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "storage/bytes.h"

struct MDB_env;
struct MDB_txn;

namespace stemdb::storage::lmdb {

inline constexpr unsigned max_readers = 2046;
inline constexpr std::uint64_t lock_file_size = 64 * (max_readers + 2);

/// The file has outgrown the address space reserved for it. Open it again with more.
class MapTooSmall : public Error {
 public:
  MapTooSmall();
};

class Env {
 public:
  struct Settings {
    bool writable = true;
    bool locking = true;
    std::uint64_t least_map_size = 0;
  };

  /// Reserves far more address space than the file needs, if the process may.
  Env(const std::filesystem::path& path, const Settings& settings);

  [[nodiscard]] std::uint64_t map_size() const;
  [[nodiscard]] std::uint64_t page_size() const { return page_size_; }
  [[nodiscard]] std::uint64_t last_transaction() const;
  /// Up to the last page in use.
  [[nodiscard]] std::uint64_t used_bytes() const;
  /// Frees the slots of readers that were killed, which pin old pages.
  void forget_dead_readers() const;

 private:
  friend class Txn;
  struct Close {
    void operator()(MDB_env* env) const;
  };

  void check(int status) const;

  std::filesystem::path path_;
  std::unique_ptr<MDB_env, Close> env_;
  std::uint64_t page_size_ = 0;
};

/// A write transaction stays on the thread that began it. Destruction aborts.
class Txn {
 public:
  enum class Mode { read, write };
  Txn(const Env& env, Mode mode);

  [[nodiscard]] std::uint64_t id() const;
  /// Valid until the transaction ends or writes.
  [[nodiscard]] std::optional<ByteView> get(std::uint64_t key) const;
  /// The lowest key that is at least `key`.
  [[nodiscard]] std::optional<std::uint64_t> seek(std::uint64_t key) const;

  void put(std::uint64_t key, ByteView value);
  /// The key need not exist.
  void erase(std::uint64_t key);
  void commit();
  /// Forgets the handle without touching LMDB, as a forked child must.
  void abandon() { [[maybe_unused]] MDB_txn* leaked = txn_.release(); }

 private:
  struct Abort {
    void operator()(MDB_txn* txn) const;
  };

  const Env* env_;
  std::unique_ptr<MDB_txn, Abort> txn_;
};

}  // namespace stemdb::storage::lmdb
