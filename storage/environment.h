// A store's file as one process has it open.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "storage/file.h"
#include "storage/lmdb.h"
#include "storage/verified_memo.h"

namespace stemdb::storage {

/// Safe to share between threads.
class Environment {
 public:
  /// Every opening of a file in a process gets the same object: with two, closing one would drop
  /// the other's locks.
  static std::shared_ptr<Environment> open(const std::filesystem::path& path);

  /// Makes a store in the unlocked LMDB file that `fill` writes. It appears under `path` whole and
  /// durable, or not at all. False if that name is taken.
  static bool create(const std::filesystem::path& path,
                     const std::function<void(const lmdb::Env&)>& fill);

  /// Throws busy if the store is open anywhere.
  static void destroy(const std::filesystem::path& path);

  /// An LMDB transaction, during which the map stays where it is.
  class Use {
   public:
    Use(std::shared_ptr<Environment> environment, lmdb::Txn::Mode mode);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

    lmdb::Txn& txn() { return *txn_; }
    [[nodiscard]] const lmdb::Txn& txn() const { return *txn_; }
    [[nodiscard]] const lmdb::Env& env() const { return *environment_->env_; }
    [[nodiscard]] Environment& environment() const { return *environment_; }

   private:
    std::shared_ptr<Environment> environment_;
    std::optional<lmdb::Txn> txn_;
  };

  /// The right to write, across threads and processes. Unlike LMDB's own, it spans transactions.
  class WriterLock {
   public:
    explicit WriterLock(std::shared_ptr<Environment> environment);
    WriterLock(const WriterLock&) = delete;
    WriterLock& operator=(const WriterLock&) = delete;
    ~WriterLock();

   private:
    std::shared_ptr<Environment> environment_;
  };

  [[nodiscard]] const File& file() const { return file_; }
  VerifiedMemo& memo() { return memo_; }

  /// Maps the file again with more room. Throws MapTooSmall while any Use lives.
  void grow_map();

 private:
  explicit Environment(File file);

  void expect_own_process() const;
  void pin();
  void unpin();
  void release_writer();

  File file_;
  lmdb::Env::Settings settings_;
  VerifiedMemo memo_;

  std::mutex mutex_;  // Guards what follows.
  std::optional<lmdb::Env> env_;
  std::size_t uses_ = 0;
  std::optional<std::thread::id> writer_;
  std::condition_variable writer_left_;
};

}  // namespace stemdb::storage
