// A store's file as one process has it open.
#pragma once

#include <condition_variable>
#include <filesystem>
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

  /// Throws busy if the store is open anywhere. Other openers wait while the result lives.
  static std::shared_ptr<Environment> open_alone(const std::filesystem::path& path);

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
  /// The first in a process throws damaged unless LMDB's pages are sound.
  class WriterLock {
   public:
    explicit WriterLock(std::shared_ptr<Environment> environment);
    WriterLock(const WriterLock&) = delete;
    WriterLock& operator=(const WriterLock&) = delete;
    ~WriterLock();

   private:
    void prepare() const;
    void release() const;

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

  File file_;
  lmdb::Env::Settings settings_;
  VerifiedMemo memo_;
  bool audited_ = false;  // For the holder of the WriterLock.

  std::mutex mutex_;  // Guards what follows.
  std::optional<lmdb::Env> env_;
  std::size_t uses_ = 0;
  std::optional<std::thread::id> writer_;
  std::condition_variable writer_left_;
};

}  // namespace stemdb::storage
