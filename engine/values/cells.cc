#include "engine/values/cells.h"

#include <algorithm>
#include <cmath>

#include "engine/values/refusal.h"
#include "stemdb/limits.h"
#include "storage/columns/bits.h"
#include "storage/columns/numbers.h"
#include "storage/columns/wide.h"
#include "storage/encoding/single_precision.h"

namespace stemdb::engine {

std::size_t numbers_per_value(const Channel& channel) {
  if (channel.kind == Kind::geo) return 2;
  const bool numeric =
      channel.kind == Kind::number || channel.kind == Kind::vector || channel.kind == Kind::bits;
  return numeric ? channel.dimensions : 0;
}

void check_times(Time time, const std::optional<Time>& end) {
  if (time < earliest_time || end.value_or(time) > latest_time) {
    refuse("the event lies outside the years 1 to 9999");
  }
  if (end && *end < time) refuse("the event ends before it starts");
}

void check_string(const Channel& channel, std::string_view text) {
  if (channel.kind == Kind::text)
    return expect_text(text, limits::text_bytes, "the text of", channel.name);
  expect_text(text, limits::label_bytes, "a label of", channel.name);
}

void check_set_size(const Channel& channel, std::size_t size) {
  if (size > limits::labels_per_set) {
    refuse("'{}' has {} labels; the limit is {}", channel.name, size, limits::labels_per_set);
  }
}

void check_numbers(const Channel& channel, std::span<const double> numbers) {
  const bool single = channel.precision == Precision::float32;
  for (const double number : numbers) {
    if (!std::isfinite(number)) refuse("'{}' is {}, not a finite number", channel.name, number);
    if (single && std::isinf(storage::to_single(number)))
      refuse("'{}' has {}, which is too large for float32", channel.name, number);
    if (channel.kind == Kind::bits && number != 0 && number != 1)
      refuse("'{}' has {}, but a bit is 0 or 1", channel.name, number);
  }
  for (std::size_t i = 0; channel.kind == Kind::geo && i < numbers.size(); i += 2) {
    if (!storage::is_on_globe(numbers[i], numbers[i + 1])) {
      refuse("'{}' is {}, {}, but needs a latitude from -90 to 90 and a longitude from -180 to 360",
             channel.name, numbers[i], numbers[i + 1]);
    }
  }
  // The length of any float32 vector is in range.
  if (channel.metric != Metric::cosine || single) return;
  for (std::size_t i = 0; i < numbers.size(); i += channel.dimensions) {
    const auto vector = numbers.subspan(i, channel.dimensions);
    if (!storage::has_usable_length(vector) &&
        std::any_of(vector.begin(), vector.end(), [](double part) { return part != 0; })) {
      refuse("'{}' is matched by cosine, so its length must be 0 or from 1e-75 to 1e75",
             channel.name);
    }
  }
}

void check_event_size(std::size_t bytes) {
  if (bytes > limits::event_bytes)
    refuse("the event has {} bytes; the limit is {}", bytes, limits::event_bytes);
}

void push_numbers(const Channel& channel, std::span<const double> numbers, storage::Column& out) {
  const std::size_t length = numbers_per_value(channel);
  const std::size_t count = numbers.size() / length;
  if (channel.kind == Kind::bits) {
    const std::size_t words = storage::words_for(length);
    auto* cells = out.push_blank<std::uint16_t>(count, words);
    for (std::size_t row = 0; row < count; ++row) {
      for (std::size_t bit = 0; bit < length; ++bit) {
        cells[row * words + bit / 16] |= unsigned{numbers[row * length + bit] != 0} << bit % 16;
      }
    }
  } else if (channel.precision == Precision::float32) {
    std::transform(numbers.begin(), numbers.end(), out.push_blank<double>(count, length),
                   storage::to_single);
  } else {
    std::copy(numbers.begin(), numbers.end(), out.push_blank<double>(count, length));
  }
}

void push_set(std::vector<storage::LabelCode>& codes, storage::Column& out) {
  auto kept = codes.begin();
  for (const storage::LabelCode code : codes) {
    if (std::find(codes.begin(), kept, code) == kept) *kept++ = code;
  }
  codes.erase(kept, codes.end());
  out.push(storage::bytes_of(codes));
}

}  // namespace stemdb::engine
