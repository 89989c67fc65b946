#include "engine/values/decoder.h"

#include <algorithm>
#include <numeric>

#include "storage/columns/layout.h"

namespace stemdb::engine {
namespace {

using storage::LabelCode;
using storage::time_at;

constexpr std::size_t known_labels = 32;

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

}  // namespace

Decoder::Decoder(const query::Source& source)
    : source_(source), by_name_(source.catalog.schema.channels.size()), known_(known_labels) {
  const std::vector<Channel>& channels = source.catalog.schema.channels;
  std::iota(by_name_.begin(), by_name_.end(), 0);
  std::sort(by_name_.begin(), by_name_.end(),
            [&](std::size_t a, std::size_t b) { return channels[a].name < channels[b].name; });
}

storage::LabelReader& Decoder::texts(std::size_t column) {
  auto found = texts_.find(column);
  if (found == texts_.end())
    found = texts_.emplace(column, source_.dictionary(column).texts()).first;
  return found->second;
}

std::string_view Decoder::label(std::size_t column, LabelCode code) {
  KnownLabel& known = known_[(code + column * 61) % known_labels];
  if (!known.text || known.column != column || known.code != code) {
    known = {column, code, std::string{texts(column).text(code)}};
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
  event.end = storage::end_at(rows.ends[row]);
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

}  // namespace stemdb::engine
