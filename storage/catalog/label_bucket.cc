#include "storage/catalog/label_bucket.h"

#include "records_generated.h"
#include "storage/records/flat.h"
#include "storage/system/bisect.h"

namespace stemdb::storage {
namespace {

constexpr unsigned label_hash_bits = 28;
constexpr std::uint64_t min_grouped_buckets = 32;
constexpr unsigned grouped_code_bits = 5;

std::uint32_t hash_in(std::uint64_t upper_half) {
  return upper_half >> 32 & first_bits(label_hash_bits);
}

}  // namespace

Hashed Hashed::of(std::string_view label, LabelCode code) {
  return {hash_in(checksum(bytes_of(label))), code};
}

Bucket::Bucket(const Shelf& buckets, std::uint64_t index) : index_(index) {
  const auto record = buckets.find(index);
  if (!record) return;
  const auto& stored = head_of<fb::LabelBucket>(*record);
  if (stored.packed() == nullptr) {
    whole_ = span_of(stored.entries());
    size_ = whole_.size();
    return;
  }
  size_ = stored.count();
  least_code_ = stored.least_code();
  hash_bits_ = stored.hash_bits();
  code_bits_ = stored.code_bits();
  code_shift_ = stored.code_shift();
  packed_ = {stored.packed()->Data(), hash_bits_ + code_bits_};
  expect(hash_bits_ >= 1 && hash_bits_ <= label_hash_bits && code_bits_ <= 32 &&
             code_shift_ <= grouped_code_bits &&
             BitArray::bytes_for(size_, packed_.width()) + 8 <= stored.packed()->size(),
         "a bucket of labels is malformed");
}

Hashed Bucket::entry(std::size_t index) const {
  if (!whole_.empty()) return {hash_in(whole_[index]), static_cast<LabelCode>(whole_[index])};
  const std::uint64_t both = packed_[index];
  const unsigned implied = label_hash_bits - hash_bits_;
  return {
      static_cast<std::uint32_t>(both >> code_bits_ << implied | (index_ & first_bits(implied))),
      static_cast<LabelCode>(least_code_ + ((both & first_bits(code_bits_)) << code_shift_))};
}

std::vector<LabelCode> Bucket::groups_for(std::uint32_t hash) const {
  std::vector<LabelCode> groups;
  for (const std::uint64_t whole : whole_) {  // These ascend by a longer hash.
    if (hash_in(whole) == hash) groups.push_back(static_cast<LabelCode>(whole));
  }
  if (!whole_.empty()) return groups;
  std::size_t at = last_where(size_, [&](std::size_t i) { return entry(i).hash < hash; });
  for (; at < size_ && entry(at).hash <= hash; ++at) {
    if (entry(at).hash == hash) groups.push_back(entry(at).code);
  }
  return groups;
}

void Bucket::append_to(std::vector<Hashed>& entries) const {
  for (std::size_t i = 0; i < size_; ++i) entries.push_back(entry(i));
}

void put_bucket(ShelfWriter& buckets, std::uint64_t index, std::uint64_t count,
                std::vector<Hashed> entries) {
  if (entries.empty()) return buckets.erase(index);
  std::ranges::sort(entries);
  const unsigned shift = count < min_grouped_buckets ? 0 : grouped_code_bits;
  const auto [lowest, highest] = std::ranges::minmax(entries, {}, &Hashed::code);
  const LabelCode least = lowest.code >> shift << shift;
  const unsigned code_bits = bits_in((highest.code - least) >> shift);
  const unsigned implied = std::countr_zero(count);
  Bytes packed;
  BitArray::write(entries.size(), label_hash_bits - implied + code_bits, packed,
                  [&](std::size_t i) {
                    return std::uint64_t{entries[i].hash >> implied} << code_bits |
                           (entries[i].code - least) >> shift;
                  });
  packed.resize(packed.size() + 8);
  const std::vector<std::uint64_t> none;
  flatbuffers::FlatBufferBuilder builder;
  buckets.put(index, finish(builder, fb::CreateLabelBucketDirect(builder, &none, entries.size(),
                                                                 least, label_hash_bits - implied,
                                                                 code_bits, shift, &packed)));
}

}  // namespace stemdb::storage
