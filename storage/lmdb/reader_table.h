// Tells writers which commits this process is reading, so that they do not reuse their pages.
//
// LMDB's writers look for that in the table in the lock file. LMDB's own readers sign a slot there
// with their process id, and prove that they live by a POSIX lock on the byte at that id. Ids
// repeat between containers, and a process loses its POSIX locks when any part of it closes the
// file. So this signs a slot with a number that no process has, and locks that byte through its own
// open file description, which only its end can release. To LMDB it looks like any other reader.
#pragma once

#include <vector>

#include "storage/system/mapping.h"

namespace stemdb::storage {

/// For one thread at a time.
class ReaderTable {
 public:
  /// LMDB must have the lock file open. Throws busy if every slot is taken.
  explicit ReaderTable(const std::filesystem::path& lock_path);
  ReaderTable(const ReaderTable&) = delete;
  ReaderTable& operator=(const ReaderTable&) = delete;
  ~ReaderTable();

  [[nodiscard]] const File& file() const { return locks_; }
  /// The id of the last durable commit.
  [[nodiscard]] std::uint64_t latest() const;
  /// Protects the commit until as many calls of release(). False, and it is not protected, unless
  /// it is still the latest.
  [[nodiscard]] bool hold(std::uint64_t commit);
  void release(std::uint64_t commit);

 private:
  struct Head;
  struct Slot;
  struct Held {
    std::uint64_t commit;
    std::size_t count;
  };

  [[nodiscard]] Head& head() const;
  Slot* claim_slot();
  void publish_oldest();

  File locks_;
  Mapping table_;
  Slot* slot_;
  std::vector<Held> held_;  // The oldest is first.
};

}  // namespace stemdb::storage
