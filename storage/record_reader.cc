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

Record RecordReader::get(Ref ref) const {
  std::unique_lock lock{mutex_};
  const auto value = use_.txn().get(ref.key);
  lock.unlock();
  expect(value.has_value(), "a record is missing");
  return {ref, *value, memo_};
}

std::uintptr_t RecordReader::prefetch(Ref ref) const {
  constexpr std::size_t usual_head_size = 1024;
  std::unique_lock lock{mutex_};
  const ByteView value = use_.txn().get(ref.key).value_or(ByteView{});
  lock.unlock();
  for (std::size_t at = 0; at < std::min(value.size(), usual_head_size); at += 64) {
    __builtin_prefetch(&value[at]);
  }
  return reinterpret_cast<std::uintptr_t>(value.data());
}

}  // namespace stemdb::storage
