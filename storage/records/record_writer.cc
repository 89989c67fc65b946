#include "storage/records/record_writer.h"

#include "storage/lmdb/pages.h"

namespace stemdb::storage {
namespace {

constexpr std::size_t stage_bytes = std::size_t{16} << 20;
constexpr std::size_t records_worth_appending = 8;
constexpr std::uint64_t commits_between_reader_checks = 16;

}  // namespace

RecordWriter::RecordWriter(const std::shared_ptr<Environment>& environment,
                           const Patience& patience)
    : environment_(environment),
      lock_(environment, patience),
      stored_(std::in_place, environment, RecordReader::Verify::always),
      root_(stored_->seal().root.begin(), stored_->seal().root.end()),
      version_(stored_->seal().version),
      stamp_(stored_->seal().stamp),
      first_key_(stored_->seal().next_key),
      next_key_(first_key_) {}

void RecordWriter::initialise(const PartialFile& file, ByteView first,
                              const std::function<Bytes(Ref)>& root_for) {
  lmdb::Env env{file.file(), {.locking = false}};
  lmdb::Txn txn{env};
  Ref ref{.key = 1};
  txn.put(ref.key, Record::encode(first, {}, ref.checksum));
  txn.put(seal_key, encode_seal({txn.id(), ref.key + 1, root_for(ref)}));
  txn.commit();
}

Record RecordWriter::find(const Waiting& waiting, const RecordReader& stored, Ref ref) {
  const auto found = waiting.find(ref.key);
  return found != waiting.end() ? Record{ref, *found->second, nullptr} : stored.get(ref);
}

// Its pin keeps the staged records, and it shares the waiting ones.
class RecordWriter::Frozen final : public SealedRecords {
 public:
  explicit Frozen(const RecordWriter& writer)
      : waiting_(writer.waiting_), stored_(writer.environment_, RecordReader::Verify::always) {}

  [[nodiscard]] Record get(Ref ref) const override { return find(waiting_, stored_, ref); }
  [[nodiscard]] const Seal& seal() const override { return stored_.seal(); }
  [[nodiscard]] std::uint64_t file_bytes() const override { return stored_.file_bytes(); }

 private:
  Waiting waiting_;
  RecordReader stored_;
};

std::shared_ptr<const SealedRecords> RecordWriter::freeze() const {
  return std::make_shared<Frozen>(*this);
}

Record RecordWriter::get(Ref ref) const { return find(waiting_, *stored_, ref); }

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
  if (waiting_bytes_ < stage_bytes) return;
  write(first_key_, root_);
  stored_.emplace(environment_, RecordReader::Verify::always);
}

void RecordWriter::commit(ByteView root) {
  to_erase_.insert(to_erase_.end(), superseded_.begin(), superseded_.end());
  version_ = format_version;
  write(next_key_, root);
}

void RecordWriter::write(std::uint64_t next_key, ByteView root) {
  stored_.reset();
  while (true) {
    try {
      write_once(next_key, root);
      break;
    } catch (const lmdb::MapTooSmall&) {
      lock_.lmdb().grow();
    }
  }
  has_staged_ = true;
  waiting_.clear();
  waiting_bytes_ = 0;
  to_erase_.clear();
}

void RecordWriter::write_once(std::uint64_t next_key, ByteView root) {
  lmdb::Env& env = lock_.lmdb();
  lmdb::Txn txn{env};
  // With a stale lock table, LMDB would build on an older commit and lose the later ones.
  if (txn.id() != stamp_ + 1 || txn.id() != env.last_transaction() + 1) {
    throw Error(ErrorCode::busy,
                "the store's lock file is out of step with it; close the store in every process");
  }
  if (txn.id() % commits_between_reader_checks == 0) env.forget_dead_readers();

  const Environment::Pin latest{environment_};
  const auto erase = [&](std::uint64_t key) {
    expect_own_pages(latest.bytes(), latest.header(), key);
    txn.erase(key);
  };
  if (!has_staged_) {
    for (auto key = txn.seek(first_key_); key && *key != seal_key; key = txn.seek(*key + 1)) {
      erase(*key);
    }
  }
  for (const std::uint64_t key : to_erase_) erase(key);
  expect_own_pages(latest.bytes(), latest.header(), seal_key);
  // LMDB fills a page before it starts the next only if keys are appended, and otherwise splits it.
  const bool appending = waiting_.size() >= records_worth_appending;
  if (appending) txn.erase(seal_key);
  for (const auto& [key, value] : waiting_) txn.put(key, *value, appending);
  txn.put(seal_key, encode_seal({stamp_ + 1, next_key, root, version_}), appending);
  try {
    txn.commit();
  } catch (const Error&) {
    disown_failed_commit(environment_->file(), env.page_size(), stamp_ + 1);
    throw;
  }
  ++stamp_;

  try {
    environment_->file().allocate(env.used_bytes());
  } catch (const Error&) {
    // The commit stands. A short file only makes the next opening examine it at length.
  }
}

}  // namespace stemdb::storage
