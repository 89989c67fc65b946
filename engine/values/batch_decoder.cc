#include "engine/values/batch_decoder.h"

#include <algorithm>
#include <bit>

namespace stemdb::engine {
namespace {

using storage::LabelCode;

constexpr LabelCode low_codes = 8192;
constexpr std::uint32_t no_place = UINT32_MAX;

template <class T>
T* grow(std::vector<T>& values, std::size_t count) {
  values.resize(values.size() + count);
  return values.data() + values.size() - count;
}

template <class T>
std::vector<T> emptied(std::vector<T>& values) {
  values.clear();
  return std::move(values);
}

// The flags stay empty while every row has a value.
void add_presence(const storage::Column& column, std::size_t before, BatchColumn& out) {
  if (out.present.empty() && column.count_present({0, column.size()}) == column.size()) return;
  out.present.resize(before, 1);
  for (std::size_t row = 0; row < column.size(); ++row)
    out.present.push_back(column.has(row) ? 1 : 0);
}

void add_numbers(const Channel& channel, const storage::Column& column, BatchColumn& out) {
  const std::size_t length = channel.numbers_per_value();
  const bool are_bits = channel.value_type() == ValueType::bits;
  if (!are_bits && column.all_of_size({0, column.size()}, length * sizeof(double))) {
    const auto all = column.values<double>({0, column.size()});
    out.numbers.insert(out.numbers.end(), all.begin(), all.end());
    return;
  }
  double* numbers = grow(out.numbers, column.size() * length);
  for (std::size_t row = 0; row < column.size(); ++row) {
    for (std::size_t i = 0; i < length && column.has(row); ++i) {
      numbers[row * length + i] = are_bits ? storage::bit_at(column.values<std::uint16_t>(row), i)
                                           : column.values<double>(row)[i];
    }
  }
}

void add_texts(const storage::Column& column, BatchColumn& out) {
  for (std::size_t row = 0; row < column.size(); ++row) {
    out.codes.push_back(out.labels.size());
    out.labels.emplace_back(storage::text_of(column.bytes({row, row + 1})));
  }
}

// The last `count` codes are those of the rows with a value. The others take their place too.
void spread_codes(const storage::Column& column, std::size_t count, BatchColumn& out) {
  const storage::RowRange all{0, column.size()};
  if (column.all_of_size(all, sizeof(LabelCode))) return;
  storage::expect(count == column.count_present(all), "a symbol has no single label");
  std::uint32_t* codes = grow(out.codes, column.size() - count) - count;
  for (std::size_t row = column.size(); count != row;) {
    --row;
    codes[row] = column.has(row) ? codes[--count] : 0;
  }
}

std::size_t first_slot(LabelCode code, std::size_t slots) {
  return std::uint64_t{code * 0x9E37'79B1} * slots >> 32;
}

}  // namespace

void BatchDecoder::Numbering::number(std::span<const LabelCode> codes, std::uint32_t* places) {
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const std::span<const std::uint32_t> low = low_places_;
    for (; i < codes.size() && codes[i] < low.size() && low[codes[i]] != no_place; ++i)
      places[i] = low[codes[i]];
    if (i < codes.size()) places[i] = codes[i] < low_codes ? add_low(codes[i]) : add(codes[i]);
  }
}

std::uint32_t BatchDecoder::Numbering::add_low(LabelCode code) {
  if (code >= low_places_.size()) low_places_.resize(code + 1, no_place);
  codes_.push_back(code);
  return low_places_[code] = codes_.size() - 1;
}

// Finds it, if it is there.
std::uint32_t BatchDecoder::Numbering::add(LabelCode code) {
  const auto slot_of = [&](LabelCode sought) -> Slot& {
    std::size_t at = first_slot(sought, slots_.size());
    while (slots_[at].code != Slot{}.code && slots_[at].code != sought)
      at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
  };
  Slot& slot = slot_of(code);
  if (slot.code == code) return slot.place;
  slot = {code, static_cast<std::uint32_t>(codes_.size())};
  codes_.push_back(code);
  if (4 * codes_.size() >= slots_.size()) {
    slots_.assign(std::bit_ceil(8 * codes_.size()), {});
    for (std::uint32_t place = 0; place < codes_.size(); ++place)
      slot_of(codes_[place]) = {codes_[place], place};
  }
  return codes_.size() - 1;
}

BatchDecoder::BatchDecoder(const query::Source& source, const std::vector<bool>& wanted,
                           Batch spent)
    : source_(source), batch_{emptied(spent.ids), emptied(spent.times), emptied(spent.ends)} {
  const storage::Catalog& catalog = source.catalog;
  const auto add_column = [&](const std::string& name, std::size_t column, const Channel* channel) {
    if (!wanted[column]) return;
    origins_.push_back({column, channel});
    BatchColumn& out = batch_.columns.emplace_back(BatchColumn{name});
    if (origins_.size() > spent.columns.size()) return;
    out.codes = emptied(spent.columns[origins_.size() - 1].codes);
    out.numbers = emptied(spent.columns[origins_.size() - 1].numbers);
  };
  for (const Channel& channel : catalog.schema.channels)
    add_column(channel.name, catalog.column_of(channel), &channel);
  for (const Field& field : catalog.schema.fields)
    add_column(field.name, catalog.column_of(field), nullptr);
}

void BatchDecoder::add_labels(Origin& origin, const storage::Column& column,
                              BatchColumn& out) const {
  const auto codes = column.values<LabelCode>({0, column.size()});
  if (origin.channel == nullptr) {
    out.codes.insert(out.codes.end(), codes.begin(), codes.end());
  } else {
    origin.labels.number(codes, grow(out.codes, codes.size()));
  }
  if (origin.channel == nullptr || origin.channel->value_type() == ValueType::label)
    return spread_codes(column, codes.size(), out);
  for (std::size_t row = 0; row < column.size(); ++row)
    out.sizes.push_back(column.values<LabelCode>(row).size());
}

void BatchDecoder::add(const storage::Rows& rows) {
  const std::size_t before = size();
  batch_.ids.insert(batch_.ids.end(), rows.ids.begin(), rows.ids.end());
  std::ranges::transform(rows.times, grow(batch_.times, rows.size()), storage::time_at);
  std::uint64_t ends = 0;
  for (const std::int64_t end : rows.ends) ends |= end ^ storage::no_end;
  if (ends != 0 || !batch_.ends.empty()) {
    batch_.ends.resize(before);
    std::ranges::transform(rows.ends, std::back_inserter(batch_.ends), storage::end_at);
  }
  for (std::size_t i = 0; i < origins_.size(); ++i) {
    const Channel* channel = origins_[i].channel;
    const storage::Column& column = rows.columns[origins_[i].column];
    BatchColumn& out = batch_.columns[i];
    add_presence(column, before, out);
    if (channel == nullptr || channel->has_labels()) {
      add_labels(origins_[i], column, out);
    } else if (channel->value_type() == ValueType::text) {
      add_texts(column, out);
    } else {
      add_numbers(*channel, column, out);
    }
  }
}

void BatchDecoder::reserve(std::size_t rows, std::size_t most_bytes) {
  const auto for_each_array = [&](const auto& visit) {
    visit(batch_.ids);
    visit(batch_.times);
    visit(batch_.ends);
    for (BatchColumn& column : batch_.columns) {
      visit(column.codes);
      visit(column.numbers);
    }
  };
  std::size_t bytes = 0;
  for_each_array([&](const auto& values) { bytes += std::span{values}.size_bytes(); });
  rows = std::min(rows, size() * most_bytes / bytes);
  for_each_array([&](auto& values) { values.reserve(values.size() * rows / size()); });
}

Batch BatchDecoder::finish() {
  for (std::size_t i = 0; i < origins_.size(); ++i) {
    const std::vector<LabelCode>& codes = origins_[i].labels.codes();
    if (codes.empty()) continue;
    storage::Order order = storage::order_as_given(codes.size());
    storage::sort_by_keys(codes, order);
    storage::LabelReader texts = source_.dictionary(origins_[i].column).texts();
    std::vector<std::string>& labels = batch_.columns[i].labels;
    labels.resize(codes.size());
    for (const std::uint32_t place : order) labels[place] = texts.text(codes[place]);
  }
  return std::move(batch_);
}

}  // namespace stemdb::engine
