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

Record RecordReader::get(Ref ref) const {
  std::unique_lock lock{mutex_};
  const auto value = use_.txn().get(ref.key);
  lock.unlock();
  expect(value.has_value(), "a record is missing");
  return {ref, *value, memo_};
}

}  // namespace stemdb::storage
