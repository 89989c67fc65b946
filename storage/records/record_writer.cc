#include "storage/records/record_writer.h"

#include "storage/lmdb/handles.h"

namespace stemdb::storage {
namespace {

constexpr std::size_t stage_bytes = std::size_t{16} << 20;

Record find_in(const HeapRecords& waiting, VerifiedMemo& memo, const RecordSource& stored,
               Ref ref) {
  const auto found = waiting.find(ref.key);
  return found != waiting.end() ? Record{ref, *found->second, &memo} : stored.get(ref);
}

}  // namespace

RecordWriter::RecordWriter(std::shared_ptr<Medium> medium, const Patience& patience)
    : medium_(std::move(medium)),
      turn_(medium_->take_turn(patience)),
      stored_(medium_->latest(Verify::always)) {}

RecordWriter::RecordWriter(std::shared_ptr<const SealedRecords> base) : stored_(std::move(base)) {}

void RecordWriter::initialise(const PartialFile& file, ByteView first, const RootFor& root_for) {
  lmdb::Env env{file.file(), {.locking = false}};
  lmdb::Txn txn{env};
  Ref ref{.key = 1};
  txn.put(ref.key, Record::encode(first, {}, ref.checksum));
  txn.put(seal_key, encode_seal({txn.id(), ref.key + 1, root_for(ref)}));
  txn.commit();
}

std::shared_ptr<Medium> RecordWriter::initialise_in_memory(ByteView first,
                                                           const RootFor& root_for) {
  Ref ref{.key = 1};
  const auto value = std::make_shared<const Bytes>(Record::encode(first, {}, ref.checksum));
  return memory_medium({{ref.key, value}}, {1, ref.key + 1, root_for(ref)});
}

// The stored commit keeps the staged records, and it shares the waiting ones.
class RecordWriter::Frozen final : public SealedRecords {
 public:
  explicit Frozen(const RecordWriter& writer)
      : waiting_(writer.waiting_), memo_(writer.waiting_memo_), stored_(writer.stored_) {}

  [[nodiscard]] Record get(Ref ref) const override {
    return find_in(waiting_, memo_, *stored_, ref);
  }
  [[nodiscard]] const Seal& seal() const override { return stored_->seal(); }
  [[nodiscard]] std::uint64_t file_bytes() const override { return stored_->file_bytes(); }

 private:
  HeapRecords waiting_;
  mutable VerifiedMemo memo_;
  std::shared_ptr<const SealedRecords> stored_;
};

std::shared_ptr<const SealedRecords> RecordWriter::freeze() const {
  return std::make_shared<Frozen>(*this);
}

Record RecordWriter::get(Ref ref) const { return find_in(waiting_, waiting_memo_, *stored_, ref); }

Ref RecordWriter::put(ByteView head, ByteView payload) {
  Ref ref{.key = next_key_++};
  const auto added = waiting_.emplace_hint(
      waiting_.end(), ref.key,
      std::make_shared<const Bytes>(Record::encode(head, payload, ref.checksum)));
  waiting_bytes_ += added->second->size();
  return ref;
}

void RecordWriter::drop(Ref ref) {
  if (!ref) return;
  if (const auto found = waiting_.find(ref.key); found != waiting_.end()) {
    waiting_bytes_ -= found->second->size();
    waiting_.erase(found);
  } else {
    (ref.key < first_key_ ? superseded_ : to_erase_).push_back(ref.key);
  }
}

void RecordWriter::checkpoint() {
  if (waiting_bytes_ < stage_bytes || !turn_ || medium_->file() == nullptr) return;
  write(first_key_, root_);
  stored_ = medium_->latest(Verify::always);
}

void RecordWriter::commit(ByteView root) {
  to_erase_.insert(to_erase_.end(), superseded_.begin(), superseded_.end());
  version_ = format_version;
  write(next_key_, root);
}

void RecordWriter::write(std::uint64_t next_key, ByteView root) {
  const std::uint64_t stamp = stored_->seal().stamp + 1;
  stored_.reset();
  turn_->write(waiting_, to_erase_, {stamp, next_key, root, version_});
  waiting_.clear();
  waiting_bytes_ = 0;
  to_erase_.clear();
}

}  // namespace stemdb::storage
