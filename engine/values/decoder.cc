#include "engine/values/decoder.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "storage/columns/layout.h"

namespace stemdb::engine {
namespace {

using storage::LabelCode;
using storage::time_at;

constexpr std::size_t known_labels = 128;

std::optional<Time> end_of(std::int64_t micros) {
  return micros == storage::no_end ? std::nullopt : std::optional{time_at(micros)};
}

template <class T>
T& reused(Value& value) {
  T* held = std::get_if<T>(&value);
  return held != nullptr ? *held : value.emplace<T>();
}

LabelCode only_code(const storage::Column& column, std::size_t row) {
  const auto codes = column.values<LabelCode>(row);
  storage::expect(codes.size() == 1, "a symbol has no single label");
  return codes[0];
}

// Also tells whether every row has a value.
BatchColumn column_like(const std::string& name, const storage::Column& column) {
  BatchColumn out{name};
  if (column.count_present({0, column.size()}) == column.size()) return out;
  out.present.resize(column.size());
  for (std::size_t row = 0; row < column.size(); ++row) out.present[row] = column.has(row) ? 1 : 0;
  return out;
}

void add_numbers(const Channel& channel, const storage::Column& column, BatchColumn& out) {
  if (channel.value_type() != ValueType::bits && out.present.empty()) {
    const auto all = column.values<double>({0, column.size()});
    return out.numbers.assign(all.begin(), all.end());
  }
  const std::size_t length = channel.numbers_per_value();
  out.numbers.resize(column.size() * length);
  for (std::size_t row = 0; row < column.size(); ++row) {
    for (std::size_t i = 0; i < length && column.has(row); ++i) {
      out.numbers[row * length + i] = channel.value_type() == ValueType::bits
                                          ? storage::bit_at(column.values<std::uint16_t>(row), i)
                                          : column.values<double>(row)[i];
    }
  }
}

void add_texts(const storage::Column& column, BatchColumn& out) {
  for (std::size_t row = 0; row < column.size(); ++row) {
    out.codes.push_back(row);
    out.labels.emplace_back(storage::text_of(column.bytes({row, row + 1})));
  }
}

}  // namespace

Decoder::Decoder(const query::Source& source)
    : source_(source), by_name_(source.catalog.schema.channels.size()), known_(known_labels) {
  const std::vector<Channel>& channels = source.catalog.schema.channels;
  std::iota(by_name_.begin(), by_name_.end(), 0);
  std::sort(by_name_.begin(), by_name_.end(),
            [&](std::size_t a, std::size_t b) { return channels[a].name < channels[b].name; });
}

std::string_view Decoder::label(std::size_t column, LabelCode code) {
  KnownLabel& known = known_[(code + column * 61) % known_labels];
  if (!known.text || known.column != column || known.code != code) {
    known = {column, code, source_.dictionary(column).text(code)};
  }
  return *known.text;
}

void Decoder::read_value(std::size_t channel, const storage::Column& column, std::size_t row,
                         Value& value) {
  const Channel& definition = source_.catalog.schema.channels[channel];
  const std::size_t number = source_.catalog.channel_columns[channel];
  const auto numbers = column.values<double>(row);
  switch (definition.value_type()) {
    case ValueType::label:
      reused<std::string>(value) = label(number, only_code(column, row));
      break;
    case ValueType::labels: {
      const auto codes = column.values<LabelCode>(row);
      auto& labels = reused<Labels>(value);
      labels.resize(codes.size());
      for (std::size_t i = 0; i < codes.size(); ++i) labels[i] = label(number, codes[i]);
      break;
    }
    case ValueType::number:
      value = numbers[0];
      break;
    case ValueType::vector:
      reused<Vector>(value).assign(numbers.begin(), numbers.end());
      break;
    case ValueType::place:
      value = GeoPoint{numbers[0], numbers[1]};
      break;
    case ValueType::bits: {
      auto& bits = reused<Bits>(value);
      bits.resize(definition.dimensions);
      for (std::size_t i = 0; i < bits.size(); ++i)
        bits[i] = storage::bit_at(column.values<std::uint16_t>(row), i);
      break;
    }
    case ValueType::text:
      reused<std::string>(value) = storage::text_of(column.bytes({row, row + 1}));
  }
}

Event Decoder::event(const storage::Rows& rows, std::size_t row) {
  Event made;
  read(rows, row, made);
  return made;
}

void Decoder::read(const storage::Rows& rows, std::size_t row, Event& event) {
  const storage::Catalog& catalog = source_.catalog;
  event.id = rows.ids[row];
  event.time = time_at(rows.times[row]);
  event.end = end_of(rows.ends[row]);
  auto entry = event.values.begin();
  for (const std::size_t channel : by_name_) {
    const storage::Column& column = rows.columns[catalog.channel_columns[channel]];
    if (!column.has(row)) continue;
    const std::string& name = catalog.schema.channels[channel].name;
    if (entry == event.values.end() || entry->first != name) {
      while (entry != event.values.end() && entry->first < name) entry = event.values.erase(entry);
      entry = event.values.try_emplace(entry, name);
    }
    read_value(channel, column, row, entry++->second);
  }
  event.values.erase(entry, event.values.end());
  event.nodes.clear();
  for (std::size_t i = 0; i < catalog.field_columns.size(); ++i) {
    const storage::Column& column = rows.columns[catalog.field_columns[i]];
    if (column.has(row)) event.nodes.emplace(catalog.schema.fields[i].name, only_code(column, row));
  }
}

void Decoder::add_labels(std::size_t channel, const storage::Column& column, BatchColumn& out) {
  const std::size_t number = source_.catalog.channel_columns[channel];
  const auto codes = column.values<LabelCode>({0, column.size()});
  std::unordered_map<LabelCode, std::uint32_t> listed;
  out.codes.resize(codes.size());
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (i != 0 && codes[i] == codes[i - 1]) {
      out.codes[i] = out.codes[i - 1];
      continue;
    }
    const auto [entry, added] = listed.try_emplace(codes[i], out.labels.size());
    if (added) out.labels.emplace_back(label(number, codes[i]));
    out.codes[i] = entry->second;
  }

  if (source_.catalog.schema.channels[channel].value_type() == ValueType::labels) {
    for (std::size_t row = 0; row < column.size(); ++row)
      out.sizes.push_back(column.values<LabelCode>(row).size());
    return;
  }
  storage::expect(codes.size() == column.count_present({0, column.size()}),
                  "a symbol has no single label");
  // Rows without a value take their place too.
  out.codes.resize(column.size());
  for (std::size_t row = column.size(), next = codes.size(); next != row;) {
    --row;
    out.codes[row] = column.has(row) ? out.codes[--next] : 0;
  }
}

Batch Decoder::batch(const storage::Rows& rows) {
  const storage::Catalog& catalog = source_.catalog;
  Batch batch{rows.ids, std::vector<Time>(rows.size())};
  std::transform(rows.times.begin(), rows.times.end(), batch.times.begin(), time_at);
  if (std::any_of(rows.ends.begin(), rows.ends.end(),
                  [](std::int64_t end) { return end != storage::no_end; })) {
    std::transform(rows.ends.begin(), rows.ends.end(), std::back_inserter(batch.ends), end_of);
  }
  for (std::size_t i = 0; i < catalog.channel_columns.size(); ++i) {
    const Channel& channel = catalog.schema.channels[i];
    const storage::Column& column = rows.columns[catalog.channel_columns[i]];
    BatchColumn& out = batch.columns.emplace_back(column_like(channel.name, column));
    if (channel.numbers_per_value() != 0) {
      add_numbers(channel, column, out);
    } else if (channel.value_type() == ValueType::text) {
      add_texts(column, out);
    } else {
      add_labels(i, column, out);
    }
  }
  for (std::size_t i = 0; i < catalog.field_columns.size(); ++i) {
    const storage::Column& column = rows.columns[catalog.field_columns[i]];
    BatchColumn& out =
        batch.columns.emplace_back(column_like(catalog.schema.fields[i].name, column));
    for (std::size_t row = 0; row < rows.size(); ++row)
      out.codes.push_back(column.has(row) ? only_code(column, row) : 0);
  }
  return batch;
}

}  // namespace stemdb::engine
