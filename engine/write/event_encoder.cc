#include "engine/write/event_encoder.h"

#include "engine/values/cells.h"
#include "engine/values/refusal.h"

namespace stemdb::engine {
namespace {

[[noreturn]] void refuse_kind(const Channel& channel, const Value& value) {
  constexpr std::array<std::string_view, std::variant_size_v<Value>> given{
      "a string", "a set of labels", "a number", "a vector", "bits", "a place"};
  refuse("'{}' is a {} channel, but was given {}", channel.name, name_of(channel.kind),
         given.at(value.index()));
}

// One string serves as a set of one.
std::span<const std::string> strings_of(const Channel& channel, const Value& value) {
  if (const auto* one = std::get_if<std::string>(&value)) return {one, 1};
  const auto* many = std::get_if<Labels>(&value);
  if (many == nullptr || channel.value_type() != ValueType::labels) refuse_kind(channel, value);
  return *many;
}

// A vector serves for bits or a place too, since braces make one.
std::span<const double> numbers_of(const Channel& channel, const Value& value, Vector& buffer) {
  if (const auto* one = std::get_if<double>(&value)) return {one, 1};
  if (const auto* many = std::get_if<Vector>(&value)) return *many;
  if (const auto* bits = std::get_if<Bits>(&value);
      bits != nullptr && channel.value_type() == ValueType::bits) {
    buffer.assign(bits->begin(), bits->end());
  } else if (const auto* place = std::get_if<GeoPoint>(&value);
             place != nullptr && channel.value_type() == ValueType::place) {
    buffer = {place->latitude, place->longitude};
  } else {
    refuse_kind(channel, value);
  }
  return buffer;
}

}  // namespace

std::size_t check_value(const Channel& channel, const Value& value) {
  if (const std::size_t length = channel.numbers_per_value(); length != 0) {
    Vector buffer;
    const auto numbers = numbers_of(channel, value, buffer);
    if (numbers.size() != length) {
      refuse("'{}' has {} {}, but was given {}", channel.name, length,
             length == 1 ? "part" : "parts", numbers.size());
    }
    channel.check(numbers);
    return numbers.size_bytes();
  }
  const auto strings = strings_of(channel, value);
  check_set_size(channel, strings.size());
  std::size_t bytes = 0;
  for (const std::string& string : strings) {
    channel.check(string);
    bytes += string.size();
  }
  return bytes;
}

void encode_value(Draft& draft, const Channel& channel, const Value& value, storage::Column& out) {
  const std::size_t number = draft.catalog().column_of(channel);
  const storage::Shape shape = draft.catalog().layout[number].shape;
  if (shape == storage::Shape::text) {
    out.push(storage::bytes_of(std::get<std::string>(value)));
  } else if (shape != storage::Shape::labels) {
    Vector buffer;
    push_numbers(channel, numbers_of(channel, value, buffer), out);
  } else if (const auto labels = strings_of(channel, value); labels.size() == 1) {
    out.push(storage::bytes_of_one(draft.labels(number).intern(labels[0])));
  } else {
    std::vector<storage::LabelCode> codes;
    codes.reserve(labels.size());
    for (const std::string& label : labels) codes.push_back(draft.labels(number).intern(label));
    push_set(codes, out);
  }
}

EventEncoder::EventEncoder(const Schema& schema, const Event& event)
    : event_(event), values_(schema.channels.size()) {
  check_times(event.time, event.end);
  std::size_t bytes = 0;
  for (const auto& [name, value] : event.values) {
    const Channel& channel = schema.channel(name);
    bytes += check_value(channel, value);
    values_[&channel - schema.channels.data()] = &value;
  }
  check_event_size(bytes);
}

void EventEncoder::encode(Draft& draft, storage::Rows& out) const {
  push_times(out, event_.time, event_.end);
  for (std::size_t i = 0; i < values_.size(); ++i) {
    storage::Column& column = out.columns[draft.catalog().channel_columns[i]];
    if (values_[i] == nullptr) {
      column.push_missing();
    } else {
      encode_value(draft, draft.catalog().schema.channels[i], *values_[i], column);
    }
  }
}

}  // namespace stemdb::engine
