// One write of any size, in bounded memory.
//
// New records wait in memory. When there are many, a checkpoint stages them in the file under keys
// that the seal does not cover, so no reader can reach them. commit() publishes them all by writing
// a new seal. If it never comes, the next writer removes them.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "storage/lmdb/partial_file.h"
#include "storage/records/medium.h"

namespace stemdb::storage {

/// After an exception it must be discarded.
class RecordWriter final : public RecordSource {
 public:
  using RootFor = std::function<Bytes(Ref)>;

  /// Waits for any other writer.
  RecordWriter(std::shared_ptr<Medium> medium, const Patience& patience);
  /// A rehearsal, which builds on `base` in memory. It holds no lock, and cannot commit.
  explicit RecordWriter(std::shared_ptr<const SealedRecords> base);

  /// These make a store whose root holds nothing but a reference to `first`, as `root_for` encodes
  /// it.
  static void initialise(const PartialFile& file, ByteView first, const RootFor& root_for);
  static std::shared_ptr<Medium> initialise_in_memory(ByteView first, const RootFor& root_for);

  /// The root as last committed.
  [[nodiscard]] ByteView root() const { return root_; }

  /// The most decoded bytes that a new block of several rows may have. LMDB needs a run of free
  /// pages for each record, so a file that must stay small needs small blocks.
  [[nodiscard]] std::size_t max_block_weight() const { return max_block_weight_; }
  void limit_block_weight(std::size_t bytes) {
    max_block_weight_ = std::min(max_block_weight_, bytes);
  }

  /// The record is valid until it is dropped, or until the next checkpoint.
  [[nodiscard]] Record get(Ref ref) const override;
  Ref put(ByteView head, ByteView payload = {});
  /// Does nothing for an empty reference.
  void drop(Ref ref);

  /// The records as they are now, whatever this writer does next. Its seal is the last commit's.
  [[nodiscard]] std::shared_ptr<const SealedRecords> freeze() const;

  /// Stages what has accumulated, if that is much. Invalidates every Record from get().
  void checkpoint();
  void commit(ByteView root);

 private:
  class Frozen;

  void write(std::uint64_t next_key, ByteView root);

  std::shared_ptr<Medium> medium_;  // These two are null in a rehearsal.
  std::unique_ptr<Medium::Turn> turn_;
  std::shared_ptr<const SealedRecords> stored_;
  Bytes root_{stored_->seal().root.begin(), stored_->seal().root.end()};
  std::uint32_t version_ = stored_->seal().version;     // Staging leaves it as it is.
  std::uint64_t first_key_ = stored_->seal().next_key;  // Records below it are published.
  std::uint64_t next_key_ = first_key_;

  std::size_t max_block_weight_ = std::size_t{8} << 20;

  HeapRecords waiting_;
  mutable VerifiedMemo waiting_memo_;
  std::size_t waiting_bytes_ = 0;
  std::vector<std::uint64_t> to_erase_;    // With the next transaction.
  std::vector<std::uint64_t> superseded_;  // Published, so kept until the commit.
};

}  // namespace stemdb::storage
