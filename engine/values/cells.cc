#include "engine/values/cells.h"

#include <utf8.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/values/refusal.h"
#include "query/kinds/kind.h"
#include "stemdb/limits.h"
#include "storage/columns/layout.h"

namespace stemdb {

void Channel::check(std::string_view text) const {
  if (!has_labels()) return engine::expect_text(text, limits::text_bytes, "the text of", name);
  engine::expect_text(text, limits::label_bytes, "a label of", name);
}

void Channel::check(std::span<const double> numbers) const {
  if (const std::size_t length = numbers_per_value(); length == 0 || numbers.size() % length != 0)
    engine::refuse("'{}' has {} numbers in a value, but was given {}", name, length,
                   numbers.size());
  const bool is_plain = precision == Precision::float64 && engine::are_finite(numbers);
  for (const double number : is_plain ? std::span<const double>{} : numbers) {
    if (!std::isfinite(number)) engine::refuse("'{}' is {}, not a finite number", name, number);
    if (precision == Precision::float32 && std::isinf(storage::to_single(number)))
      engine::refuse("'{}' has {}, which is too large for float32", name, number);
  }
  if (const auto by_kind = query::rules_of(*this).check) by_kind(*this, numbers);
}

namespace engine {

bool is_text(std::string_view text, std::size_t limit) {
  return text.size() <= limit && utf8::is_valid(text.begin(), text.end());
}

void expect_text(std::string_view text, std::size_t limit, std::string_view what,
                 std::string_view name) {
  if (text.size() > limit) {
    refuse("{} '{}' has {} bytes; the limit is {}", what, name, text.size(), limit);
  }
  if (!is_text(text, limit)) refuse("{} '{}' is not UTF-8", what, name);
}

// Without a branch, so that SSE2 can do it. Only the highest exponent carries into the sign.
bool are_finite(std::span<const double> numbers) {
  constexpr std::uint64_t one = std::uint64_t{1} << 52;
  std::uint64_t carries = 0;
  for (const double number : numbers)
    carries |= (std::bit_cast<std::uint64_t>(number) & 0x7FF * one) + one;
  return carries >> 63 == 0;
}

// Likewise.
bool are_storable(std::span<const Time> times) {
  const auto count = [](Time time) -> std::uint64_t { return storage::micros(time); };
  std::uint64_t signs = 0;
  for (const Time time : times)
    signs |= (count(time) - count(earliest_time)) | (count(latest_time) - count(time));
  return signs >> 63 == 0;
}

void check_times(Time time, const std::optional<Time>& end) {
  if (time < earliest_time || end.value_or(time) > latest_time) {
    refuse("the event lies outside the years 1 to 9999");
  }
  if (end && *end < time) refuse("the event ends before it starts");
}

void check_set_size(const Channel& channel, std::size_t size) {
  if (size > limits::labels_per_set) {
    refuse("'{}' has {} labels; the limit is {}", channel.name, size, limits::labels_per_set);
  }
}

void check_event_size(std::size_t bytes) {
  if (bytes > limits::event_bytes)
    refuse("the event has {} bytes; the limit is {}", bytes, limits::event_bytes);
}

void push_numbers(const Channel& channel, std::span<const double> numbers, storage::Column& out) {
  const std::size_t length = channel.numbers_per_value();
  const std::size_t count = numbers.size() / length;
  if (channel.value_type() == ValueType::bits) {
    const std::size_t words = storage::words_for(length);
    auto* cells = out.push_blank<std::uint16_t>(count, words);
    std::fill_n(cells, count * words, 0);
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

}  // namespace engine
}  // namespace stemdb
