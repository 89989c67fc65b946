// One write of any size, in bounded memory.
//
// New records wait in memory. When there are many, a checkpoint stages them in the file under keys
// that the seal does not cover, so no reader can reach them. commit() publishes them all by writing
// a new seal. If it never comes, the next writer removes them.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "storage/lmdb/partial_file.h"
#include "storage/records/record_reader.h"

namespace stemdb::storage {

/// After an exception it must be discarded.
class RecordWriter final : public RecordSource {
 public:
  /// Waits for any other writer.
  RecordWriter(const std::shared_ptr<Environment>& environment, const Patience& patience);

  /// Makes a store whose root holds nothing but a reference to `first`, as `root_for` encodes it.
  static void initialise(const PartialFile& file, ByteView first,
                         const std::function<Bytes(Ref)>& root_for);

  /// The root as last committed.
  [[nodiscard]] ByteView root() const { return root_; }

  /// The record is valid until it is dropped, or until the next checkpoint.
  [[nodiscard]] Record get(Ref ref) const override;
  Ref put(ByteView head, ByteView payload = {});
  /// Does nothing for an empty reference.
  void drop(Ref ref);

  /// The records as they are now, whatever this writer does next. Every read is verified. Its seal
  /// is the last commit's.
  [[nodiscard]] std::shared_ptr<const SealedRecords> freeze() const;

  /// Stages what has accumulated, if that is much. Invalidates every Record from get().
  void checkpoint();
  void commit(ByteView root);

 private:
  using Waiting = std::map<std::uint64_t, std::shared_ptr<const Bytes>>;
  class Frozen;

  static Record find(const Waiting& waiting, const RecordReader& stored, Ref ref);
  void write(std::uint64_t next_key, ByteView root);
  void write_once(std::uint64_t next_key, ByteView root);

  std::shared_ptr<Environment> environment_;
  Environment::WriterLock lock_;
  std::optional<RecordReader> stored_;
  Bytes root_;
  std::uint32_t version_;  // Staging leaves it as it is.
  std::uint64_t stamp_;
  std::uint64_t first_key_;  // Records below it are published.
  std::uint64_t next_key_;
  bool has_staged_ = false;

  Waiting waiting_;
  std::size_t waiting_bytes_ = 0;
  std::vector<std::uint64_t> to_erase_;    // With the next transaction.
  std::vector<std::uint64_t> superseded_;  // Published, so kept until the commit.
};

}  // namespace stemdb::storage
