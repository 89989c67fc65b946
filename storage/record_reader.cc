#include "storage/record_reader.h"

namespace stemdb::storage {

RecordReader::RecordReader(std::shared_ptr<Environment> environment, Verify verify)
    : use_(std::move(environment), lmdb::Txn::Mode::read),
      memo_(verify == Verify::once ? &use_.environment().memo() : nullptr) {
  const auto seal = decode_seal(use_.txn().get(seal_key).value_or(ByteView{}));
  expect(seal.has_value(), "its root record is missing or fails its checksum");
  expect(seal->stamp == use_.txn().id(), "its header points to the wrong commit");
  seal_ = *seal;
}

ByteView RecordReader::locate(Ref ref) const {
  const std::uint64_t key = ref.key;
  const std::lock_guard lock{mutex_};
  auto& [known_key, value] = recent_[key % recent_.size()];
  if (known_key != key) {
    value = use_.txn().get(key).value_or(ByteView{});
    known_key = key;
  }
  return value;
}

Record RecordReader::get_located(Ref ref, ByteView located) const {
  expect(!located.empty(), "a record is missing");
  return {ref, located, memo_};
}

Record RecordReader::get(Ref ref) const { return get_located(ref, locate(ref)); }

}  // namespace stemdb::storage
