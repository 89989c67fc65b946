// Owning types for LMDB's handles, which write its one unnamed database with 64-bit keys.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "storage/system/bytes.h"
#include "storage/system/file.h"

struct MDB_env;
struct MDB_txn;

namespace stemdb::storage::lmdb {

inline constexpr unsigned max_readers = 2046;
inline constexpr std::uint64_t lock_file_size = 64 * (max_readers + 2);

/// The file has outgrown the address space reserved for it. Call Env::grow(), and begin again.
class MapTooSmall : public Error {
 public:
  MapTooSmall() : Error(ErrorCode::no_space, "the store has outgrown its address space") {}
};

class Env {
 public:
  struct Settings {
    bool writable = true;
    bool locking = true;
  };

  /// Throws unsupported_format unless the LMDB that is linked has the files that stemdb knows.
  Env(const File& file, const Settings& settings);

  /// False once a commit or grow() has failed, after which LMDB may refuse everything.
  [[nodiscard]] bool is_sound() const { return is_sound_; }
  [[nodiscard]] std::uint64_t page_size() const { return page_size_; }
  [[nodiscard]] std::uint64_t last_transaction() const;
  /// Up to the last page in use.
  [[nodiscard]] std::uint64_t used_bytes() const;
  /// Frees the slots of readers that were killed, which pin old pages.
  void forget_dead_readers() const;
  /// Reserves more address space. No transaction may be open.
  void grow();

 private:
  friend class Txn;
  struct Close {
    void operator()(MDB_env* env) const;
  };

  void check(int status) const;

  std::filesystem::path path_;
  std::unique_ptr<MDB_env, Close> env_;
  int descriptor_ = -1;
  std::uint64_t page_size_ = 0;
  bool is_sound_ = true;
};

/// A write transaction. It stays on the thread that began it, and destruction aborts it.
class Txn {
 public:
  explicit Txn(Env& env);

  [[nodiscard]] std::uint64_t id() const;
  /// The lowest key that is at least `key`.
  [[nodiscard]] std::optional<std::uint64_t> seek(std::uint64_t key) const;

  void put(std::uint64_t key, ByteView value, bool is_highest = false);
  /// The key need not exist.
  void erase(std::uint64_t key);
  void commit();

 private:
  struct Abort {
    void operator()(MDB_txn* txn) const;
  };

  Env* env_;
  std::unique_ptr<MDB_txn, Abort> txn_;
};

}  // namespace stemdb::storage::lmdb
