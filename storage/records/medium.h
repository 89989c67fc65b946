// Where a store's records are kept.
#pragma once

#include <map>
#include <memory>
#include <span>

#include "storage/lmdb/seal.h"
#include "storage/records/record.h"
#include "storage/system/file.h"
#include "storage/system/wait.h"

namespace stemdb::storage {

/// The records of one commit. What it returns is valid for as long as it lives.
class SealedRecords : public RecordSource {
 public:
  [[nodiscard]] virtual const Seal& seal() const = 0;
  [[nodiscard]] virtual std::uint64_t file_bytes() const = 0;
};

enum class Verify {
  once,    ///< Trusts what this process has verified before.
  always,  ///< Trusts only itself: what is written anew would otherwise gain a valid checksum.
};

/// Values as Record::encode() gives them, by key.
using HeapRecords = std::map<std::uint64_t, std::shared_ptr<const Bytes>>;

/// Safe to share between threads.
class Medium {
 public:
  /// The right to write, for as long as it lives.
  class Turn {
   public:
    virtual ~Turn() = default;

    /// All or nothing. The seal's stamp is one more than the latest.
    virtual void write(const HeapRecords& added, std::span<const std::uint64_t> erased,
                       const Seal& seal) = 0;
  };

  virtual ~Medium() = default;

  [[nodiscard]] virtual std::shared_ptr<const SealedRecords> latest(Verify verify) = 0;
  /// Throws read_only otherwise.
  virtual void expect_writable() const = 0;
  /// Waits for any other writer. The medium must outlive the turn.
  [[nodiscard]] virtual std::unique_ptr<Turn> take_turn(const Patience& patience) = 0;
  /// What the latest commit needs, which leaves out the space that writers can reuse.
  [[nodiscard]] virtual std::uint64_t live_bytes() = 0;
  /// Null in memory.
  [[nodiscard]] virtual const File* file() const = 0;
};

std::shared_ptr<Medium> file_medium(const std::filesystem::path& path, const Patience& patience);
/// With a first commit.
std::shared_ptr<Medium> memory_medium(const HeapRecords& records, const Seal& seal);

}  // namespace stemdb::storage
