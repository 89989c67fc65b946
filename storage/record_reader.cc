#include "storage/record_reader.h"

#include <algorithm>

namespace stemdb::storage {

RecordReader::RecordReader(std::shared_ptr<Environment> environment, Verify verify)
    : use_(std::move(environment), lmdb::Txn::Mode::read),
      memo_(verify == Verify::once ? &use_.environment().memo() : nullptr) {
  const auto seal = decode_seal(use_.txn().get(seal_key).value_or(ByteView{}));
  expect(seal.has_value(), "its root record is missing or fails its checksum");
  expect(seal->stamp == use_.txn().id(), "its header points to the wrong commit");
  seal_ = *seal;
}

ByteView RecordReader::find(std::uint64_t key) const {
  const std::lock_guard lock{mutex_};
  auto& [known_key, value] = recent_[key % recent_.size()];
  if (known_key != key) {
    value = use_.txn().get(key).value_or(ByteView{});
    known_key = key;
  }
  return value;
}

Record RecordReader::get(Ref ref) const {
  const ByteView value = find(ref.key);
  expect(!value.empty(), "a record is missing");
  return {ref, value, memo_};
}

std::uintptr_t RecordReader::prefetch(Ref ref) const {
  constexpr std::size_t usual_head_size = 768;
  const ByteView value = find(ref.key);
  for (std::size_t at = 0; at < std::min(value.size(), usual_head_size); at += 64) {
    __builtin_prefetch(&value[at]);
  }
  return reinterpret_cast<std::uintptr_t>(value.data());
}

}  // namespace stemdb::storage
