// Alters one record of a store that holds every kind, gives it valid checksums, and reads the
// store. The input is the record's number, and then changes of three bytes: an offset and a mask.
#include <map>

#include "engine/episodes/store/dropped_tally.h"
#include "engine/read/access.h"
#include "engine/read/view.h"
#include "engine/upkeep/derived_kinds.h"
#include "records_generated.h"
#include "storage/lmdb/inspection.h"
#include "storage/records/flat.h"
#include "storage/system/bytes.h"
#include "storage/system/mapping.h"
#include "tests/support/household.h"
#include "tests/support/scratch.h"

using namespace stemdb;
using namespace stemdb::storage;

namespace {

using Values = std::map<std::uint64_t, Bytes>;

Values household_values() {
  const testing::Scratch scratch;
  testing::make_household(scratch / "s.stem", 4100);
  {
    Writer writer = Store::open(scratch / "s.stem").write();
    writer.set_scale("power", {});
    writer.commit();
  }
  compact(scratch / "s.stem");
  const Mapping mapping{File::open(scratch / "s.stem")};
  const ByteView file = mapping.bytes();
  Values values;
  // A compacted store of this size has had two commits.
  audit_pages(file, read_file_header(file, 0).value_or(FileHeader{}),
              [&](std::uint64_t key, Placed value) { values[key] = copy_of(value.in(file)); });
  return values;
}

template <class Head>
void reseal_strips(Bytes& value) {
  const Record record{{1, Record::checksum_of(value).value_or(0)}, value, nullptr};
  for (const fb::Strip& strip : span_of(verified_root<Head>(record.head()).strips())) {
    if (std::size_t{strip.offset()} + strip.size() > record.payload().size()) continue;
    const std::uint64_t sum = checksum(record.payload().subspan(strip.offset(), strip.size()));
    const auto at = reinterpret_cast<const std::uint8_t*>(&strip) - value.data();
    std::memcpy(value.data() + at, &sum, sizeof sum);
  }
}

class Altered final : public SealedRecords {
 public:
  Altered(const Values& values, ByteView input) : values_(values) {
    const auto chosen = std::next(values.begin(), input[0] % values.size());
    key_ = chosen->first;
    value_ = chosen->second;
    seal_ = decode_seal(values.at(seal_key)).value_or(Seal{});
    if (key_ == seal_key) value_ = copy_of(seal_.root);
    const bool has_strips = key_ != seal_key && !get({key_}).payload().empty();
    for (std::size_t at = 1; at + 3 <= input.size(); at += 3) {
      value_[load_at<std::uint16_t>(input, at) % value_.size()] ^= input[at + 2];
    }
    if (key_ == seal_key) seal_.root = value_;
    if (!has_strips) return;
    // Which of these it is cannot be told, but it is unlikely to pass for another.
    static_cast<void>(unless_damaged([&] { reseal_strips<fb::Branch>(value_); }) ||
                      unless_damaged([&] { reseal_strips<fb::ScaleSample>(value_); }) ||
                      unless_damaged([&] { reseal_strips<fb::Block>(value_); }));
  }

  [[nodiscard]] Record get(Ref ref) const override {
    // No record can really refer to itself, since it would have to hold its own checksum.
    expect(values_.contains(ref.key) && ++reads_ < 20'000, "a record is missing");
    const Bytes& value = ref.key == key_ ? value_ : values_.at(ref.key);
    return {{ref.key, Record::checksum_of(value).value_or(0)}, value, nullptr};
  }
  [[nodiscard]] const Seal& seal() const override { return seal_; }
  [[nodiscard]] std::uint64_t file_bytes() const override { return 0; }

 private:
  const Values& values_;
  std::uint64_t key_;
  Bytes value_;
  Seal seal_;
  mutable int reads_ = 0;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Values values = household_values();
  if (size == 0) return 0;
  engine::upkeep::FaultList faults;
  std::shared_ptr<const engine::View> view;
  const auto records = std::make_shared<Altered>(values, ByteView{data, size});
  if (!faults.attempt({}, [&] { view = engine::view_of(records); })) return 0;

  const Snapshot store = engine::Access::snapshot(view);
  faults.attempt({}, [&] { static_cast<void>(store.properties()); });
  faults.attempt({}, [&] { store.select().next_batch(); });
  faults.attempt({}, [&] {
    for (const EventId id : {34, 49, 200}) {
      const auto event = store.get(id);
      if (event) static_cast<void>(store.recall(Cue::like(*event, view->schema())));
    }
  });
  faults.attempt({}, [&] {
    static_cast<void>(
        store.recall(Cue{}.words("note", "day 5, step 14").context(2).where(Cue{}.has("person"))));
    static_cast<void>(store.count({.where = Cue{}.words("note", "step").latest("person")}));
  });
  for (const auto* kind : engine::upkeep::derived_kinds()) kind->check(view, faults);
  faults.attempt({}, [&] {
    engine::episodes::EpisodeReader reader{view};
    static_cast<void>(engine::episodes::DroppedTally{reader});
  });
  return 0;
}
