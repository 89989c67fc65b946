#include "storage/records/record_reader.h"

namespace stemdb::storage {

RecordReader::RecordReader(std::shared_ptr<Environment> environment, Verify verify)
    : pin_(std::move(environment)),
      memo_(verify == Verify::once ? &pin_.environment().memo()
                                   : &own_memo_.emplace(VerifiedMemo::for_one_task())) {
  const auto seal = decode_seal(pin_.find(seal_key));
  expect(seal.has_value(), "its root record is missing or fails its checksum");
  expect(seal->stamp == pin_.header().transaction, "its header points to the wrong commit");
  seal_ = *seal;
}

ByteView RecordReader::locate(Ref ref) const {
  pin_.environment().expect_own_process();
  const std::lock_guard lock{mutex_};
  auto& [known_key, value] = recent_[ref.key % recent_.size()];
  if (known_key != ref.key) {
    value = pin_.find(ref.key);
    known_key = ref.key;
  }
  return value;
}

Record RecordReader::get_located(Ref ref, ByteView located) const {
  expect(!located.empty(), "a record is missing");
  return {ref, located, memo_};
}

Record RecordReader::get(Ref ref) const { return get_located(ref, locate(ref)); }

}  // namespace stemdb::storage
