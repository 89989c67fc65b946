#include "engine/arrow/cells.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "engine/values/refusal.h"
#include "engine/values/row_refusal.h"

namespace stemdb::engine::arrow {
namespace {

void expect_sound(bool is_sound) {
  if (!is_sound) refuse("is not a valid Arrow array");
}

void expect_layout(const Type& type, const ArrowArray& array) {
  const bool has_offsets = type.form == Form::string || (type.form == Form::list && type.is_view);
  const int buffers = type.form == Form::null                         ? 0
                      : has_offsets                                   ? 3
                      : type.width != 0 || type.form == Form::boolean ? 2
                                                                      : 1;
  expect_sound(array.length >= 0 && array.offset >= 0 && array.n_buffers >= buffers &&
               array.n_children == std::ssize(type.children) &&
               (type.dictionary.empty() || array.dictionary != nullptr));
}

bool may_have_nulls(const ArrowArray& array) {
  return array.null_count != 0 && array.buffers[0] != nullptr;
}

/// Calls `visit` with a 0 of the C++ type of an integer of up to 64 bits.
auto with_integer(const Type& type, const auto& visit) {
  switch (type.width) {
    case 1:
      return type.is_signed ? visit(std::int8_t{}) : visit(std::uint8_t{});
    case 2:
      return type.is_signed ? visit(std::int16_t{}) : visit(std::uint16_t{});
    case 4:
      return type.is_signed ? visit(std::int32_t{}) : visit(std::uint32_t{});
    default:
      return type.is_signed ? visit(std::int64_t{}) : visit(std::uint64_t{});
  }
}

/// From each offset to the next. False if they ever fall.
template <class Offset>
bool steps_of(const char* offsets, std::span<std::uint32_t> steps) {
  std::uint32_t* __restrict out = steps.data();
  unsigned falls = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const auto start = value_at<Offset>(offsets, i);
    const auto end = value_at<Offset>(offsets, i + 1);
    falls |= end < start ? 1 : 0;
    out[i] = static_cast<std::uint32_t>(end) - static_cast<std::uint32_t>(start);
  }
  return falls == 0;
}

double from_half(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const double size = exponent == 0    ? std::ldexp(fraction, -24)
                      : exponent != 31 ? std::ldexp(1024 + fraction, exponent - 25)
                      : fraction == 0  ? HUGE_VAL
                                       : NAN;
  return bits >> 15 != 0 ? -size : size;
}

}  // namespace

Cells::Cells(const Type& type, const ArrowArray& array, std::size_t first, std::size_t count)
    : type_(&type), array_(&array), size_(count), first_(first) {
  resolve();
}

Cells::Cells(const Type& type, const ArrowArray& array, std::vector<std::size_t> indexes)
    : type_(&type), array_(&array), size_(indexes.size()), places_(std::move(indexes)) {
  resolve();
}

void Cells::spell_out() {
  if (!places_.empty()) return;
  places_.resize(size_);
  std::iota(places_.begin(), places_.end(), first_);
}

void Cells::resolve() {
  expect_layout(*type_, *array_);
  const auto length = static_cast<std::size_t>(array_->length);
  const auto shift = static_cast<std::size_t>(array_->offset);
  if (places_.empty()) {
    expect_sound(size_ == 0 || (first_ <= length && size_ <= length - first_));
    first_ += shift;
  }
  for (std::size_t& place : places_) {
    expect_sound(place < length || place == nowhere);
    place += place == nowhere ? 0 : shift;
  }
  if (type_->form == Form::null || array_->null_count == array_->length) {
    places_.assign(size_, nowhere);
    nulls_ = size_;
    type_ = &type_->decoded();
    return;
  }
  if (may_have_nulls(*array_)) {
    spell_out();
    for (std::size_t& place : places_) {
      if (place != nowhere && !bit(0, place)) place = nowhere;
    }
  }
  if (type_->dictionary.empty()) {
    nulls_ = std::ranges::count(places_, nowhere);
  } else {
    with_integer(*type_, [&]<class Index>(Index /*zero*/) { look_up<Index>(); });
  }
}

template <class Index>
void Cells::look_up() {
  const Type& type = type_->dictionary[0];
  const ArrowArray& values = *array_->dictionary;
  expect_layout(type, values);
  const bool is_plain = places_.empty() && type.dictionary.empty() && type.form != Form::null &&
                        !may_have_nulls(values);
  if (is_plain) {
    places_.resize(size_);
    const char* indexes = bytes(1) + first_ * sizeof(Index);
    std::size_t* __restrict places = places_.data();
    Index least = 0;
    Index greatest = 0;
    for (std::size_t i = 0, size = size_, shift = values.offset; i < size; ++i) {
      const auto index = value_at<Index>(indexes, i);
      least = std::min(least, index);
      greatest = std::max(greatest, index);
      places[i] = shift + index;
    }
    expect_sound(size_ == 0 || (least == 0 && std::cmp_less(+greatest, values.length)));
  } else {
    spell_out();
    for (std::size_t& place : places_) {
      // An index of -1 is a fault, and must not pass for a null.
      if (place != nowhere) place = std::min<std::size_t>(load<Index>(1, place), nowhere - 1);
    }
  }
  type_ = &type;
  array_ = &values;
  dictionary_size_ = values.offset + values.length;
  if (!is_plain) resolve();
}

std::string_view Cells::string(std::size_t i) const {
  const std::size_t at = place(i);
  if (!type_->is_view) {
    const std::size_t start = offset(1, at);
    const std::size_t end = offset(1, at + 1);
    expect_sound(start <= end && end <= INT64_MAX);
    return {bytes(2) + start, end - start};
  }
  // A view is four words: a size, and the text if it fits, or else its start, buffer and offset.
  const auto word = [&](std::size_t number) -> std::size_t {
    return load<std::uint32_t>(1, 4 * at + number);
  };
  if (word(0) <= 12) return {bytes(1) + 16 * at + 4, word(0)};
  const std::size_t last = array_->n_buffers - 1;  // It has the sizes of those with text.
  expect_sound(2 + word(2) < last && word(3) + word(0) <= load<std::uint64_t>(last, word(2)));
  return {bytes(2 + word(2)) + word(3), word(0)};
}

__int128_t Cells::integer(std::size_t i) const {
  const std::size_t at = place(i);
  if (type_->form == Form::boolean) return bit(1, at) ? 1 : 0;
  if (type_->width <= 8)
    return with_integer(*type_, [&]<class T>(T /*zero*/) -> __int128_t { return load<T>(1, at); });
  if (type_->form == Form::duration) {
    if (load<std::int32_t>(1, 4 * at) != 0) throw RowRefusal{i, "has months, which vary in length"};
    return __int128_t{load<std::int32_t>(1, 4 * at + 1)} * 86'400'000'000'000 +
           load<std::int64_t>(1, 2 * at + 1);
  }
  const auto low = load<__int128_t>(1, at * type_->width / 16);
  if (type_->width == 32 && load<__int128_t>(1, 2 * at + 1) != (low < 0 ? -1 : 0))
    throw RowRefusal{i, "has more than 38 digits"};
  return low;
}

double Cells::real(std::size_t i) const {
  if (type_->width == 8) return load<double>(1, place(i));
  return type_->width == 4 ? load<float>(1, place(i)) : from_half(load<std::uint16_t>(1, place(i)));
}

Cells Cells::member(std::size_t number) const {
  const Type& type = type_->children[number];
  const ArrowArray& array = *array_->children[number];
  return places_.empty() ? Cells{type, array, first_, size_} : Cells{type, array, places_};
}

Cells Cells::items(std::vector<std::uint32_t>& sizes, Allowance& allowance) const {
  const auto start_of = [&](std::size_t at) {
    return type_->width == 0 ? at * type_->fixed_length : offset(1, at);
  };
  sizes.assign(size_, 0);
  std::size_t first = 0;
  std::size_t total = 0;
  bool are_adjacent = true;
  if (places_.empty() && !type_->is_view && size_ != 0) {
    first = start_of(first_);
    total = start_of(first_ + size_) - first;
    expect_sound(total <= static_cast<std::size_t>(array_->children[0]->length));
    if (type_->width == 0) {
      sizes.assign(size_, type_->fixed_length);
    } else {
      expect_sound(type_->width == 4 ? steps_of<std::int32_t>(bytes(1) + 4 * first_, sizes)
                                     : steps_of<std::int64_t>(bytes(1) + 8 * first_, sizes));
    }
  } else {
    for (std::size_t i = 0; i < size_; ++i) {
      if (!has(i)) continue;
      const std::size_t start = start_of(place(i));
      const std::size_t size =
          type_->is_view ? offset(2, place(i)) : start_of(place(i) + 1) - start;
      expect_sound(size <= static_cast<std::size_t>(array_->children[0]->length));
      if (total == 0) first = start;
      are_adjacent = are_adjacent && start == first + total;
      sizes[i] = size;
      total += size;
    }
  }
  allowance.spend(total * sizeof(double));
  if (are_adjacent) return {type_->children[0], *array_->children[0], first, total};
  std::vector<std::size_t> indexes;
  indexes.reserve(total);
  for (std::size_t i = 0; i < size_; ++i) {
    for (std::size_t k = 0; k < sizes[i]; ++k) indexes.push_back(start_of(place(i)) + k);
  }
  return {type_->children[0], *array_->children[0], std::move(indexes)};
}

}  // namespace stemdb::engine::arrow
