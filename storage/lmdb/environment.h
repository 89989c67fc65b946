// A store's file as one process has it open. LMDB writes it; reads go through pages.h.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>

#include "storage/lmdb/handles.h"
#include "storage/lmdb/pages.h"
#include "storage/lmdb/reader_table.h"
#include "storage/lmdb/verified_memo.h"
#include "storage/system/thread_gate.h"

namespace stemdb::storage {

/// Safe to share between threads.
class Environment {
 public:
  /// Every opening of a file through this copy of the library gets the same object.
  static std::shared_ptr<Environment> open(const std::filesystem::path& path,
                                           const Patience& patience = {});

  /// Throws busy if the store is open anywhere. Other openers wait while the result lives.
  static std::shared_ptr<Environment> open_alone(const std::filesystem::path& path);

  /// Throws busy if the store is open anywhere.
  static void destroy(const std::filesystem::path& path);

  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  ~Environment();

  /// The latest commit. No writer reuses its pages while this lives.
  class Pin {
   public:
    explicit Pin(std::shared_ptr<Environment> environment);
    Pin(const Pin&) = delete;
    Pin& operator=(const Pin&) = delete;
    ~Pin();

    [[nodiscard]] const FileHeader& header() const { return header_; }
    /// The file, at least up to the commit's last page if it is that long.
    [[nodiscard]] ByteView bytes() const { return bytes_; }
    /// Empty if there is no such key.
    [[nodiscard]] ByteView find(std::uint64_t key) const {
      return find_value(bytes_, header_, key);
    }
    [[nodiscard]] Environment& environment() const { return *environment_; }

   private:
    std::shared_ptr<Environment> environment_;
    FileHeader header_;
    std::shared_ptr<const Mapping> mapping_;
    ByteView bytes_;
  };

  /// The right to write, across threads and processes. Unlike LMDB's own, it spans transactions.
  /// The first in a process throws damaged unless LMDB's pages are sound.
  class WriterLock {
   public:
    explicit WriterLock(std::shared_ptr<Environment> environment, const Patience& patience = {});
    WriterLock(const WriterLock&) = delete;
    WriterLock& operator=(const WriterLock&) = delete;
    ~WriterLock();

    /// Throws invalid_argument in a child of fork().
    [[nodiscard]] lmdb::Env& lmdb() const;

   private:
    void prepare();
    void release();

    std::shared_ptr<Environment> environment_;
    std::unique_ptr<lmdb::Env> env_;
  };

  [[nodiscard]] const File& file() const { return file_; }
  VerifiedMemo& memo() { return memo_; }
  /// Throws invalid_argument in a child of fork(), where nothing protects what it would read.
  void expect_own_process() const { process_.expect_own(); }
  /// Throws read_only otherwise.
  void expect_writable() const;

 private:
  explicit Environment(File file);

  [[nodiscard]] std::unique_ptr<lmdb::Env> reopen_lmdb() const;

  // These need the mutex.
  FileHeader hold_latest();
  void map_file();

  ProcessMark process_;
  File file_;
  lmdb::Env::Settings settings_;
  VerifiedMemo memo_;
  std::uint64_t page_size_ = 0;
  ThreadGate writers_;
  bool audited_ = false;  // For the holder of the WriterLock.

  std::mutex mutex_;                    // Guards what follows.
  std::optional<ReaderTable> readers_;  // Empty without a lock file, when nobody can write.
  std::shared_ptr<const Mapping> mapping_;
  ByteView bytes_;  // The part of the mapping that the file is known to fill.
};

}  // namespace stemdb::storage
