#include "engine/arrow/conversion.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/values/cells.h"
#include "engine/values/refusal.h"
#include "engine/values/row_refusal.h"
#include "query/source/zone.h"
#include "stemdb/syntax.h"

namespace stemdb::engine::arrow {
namespace {

constexpr std::uint32_t no_code = UINT32_MAX;

/// Remembers the codes of recent labels. One that it has forgotten is only listed twice.
class LabelTable {
 public:
  std::uint32_t code_of(std::string_view label, const Labels& labels, const auto& add) {
    std::uint32_t& code = codes_[std::hash<std::string_view>{}(label) % slots];
    if (code == no_code || labels[code] != label) code = add();
    return code;
  }

 private:
  static constexpr std::size_t slots = 16384;
  std::vector<std::uint32_t> codes_ = std::vector<std::uint32_t>(slots, no_code);
};

bool is_numeric(const Type& type) {
  return type.form == Form::boolean || type.form == Form::integer || type.form == Form::real ||
         type.form == Form::decimal;
}

bool makes_labels(const Type& type) { return type.form == Form::string || is_numeric(type); }

/// Of anything numeric. pandas makes floats of ids if one is missing.
std::string spelling_of(const Cells& cells, std::size_t i) {
  if (cells.type().form == Form::real) {
    const double real = cells.real(i);
    const double exact = cells.type().width == 8   ? 0x1p53
                         : cells.type().width == 4 ? 0x1p24
                                                   : 0x1p11;
    if (real != std::floor(real) || std::abs(real) >= exact)
      throw RowRefusal{
          i, fmt::format("takes labels, and the float {} is no exact whole number", real)};
    return fmt::to_string(static_cast<std::int64_t>(real));
  }
  const __int128_t value = cells.integer(i);
  if (cells.type().form == Form::boolean) return value != 0 ? "true" : "false";
  std::string text = fmt::to_string(value);
  const int scale = cells.type().scale;
  if (scale <= 0) return text.append(-scale, '0');
  const int sign = value < 0 ? 1 : 0;
  text.insert(sign, std::max<std::ptrdiff_t>(0, sign + scale + 1 - std::ssize(text)), '0');
  return text.insert(text.size() - scale, ".");
}

double number_at(const Cells& cells, std::size_t i) {
  constexpr std::int64_t exact = std::int64_t{1} << 53;
  if (cells.type().form == Form::real) return cells.real(i);
  const int scale = cells.type().scale;
  if (const __int128_t value = cells.integer(i); scale == 0 && value <= exact && value >= -exact)
    return static_cast<double>(static_cast<std::int64_t>(value));
  const std::string text = spelling_of(cells, i);
  const double number = parse_number(text).value_or(HUGE_VAL);
  if (std::abs(number) >= exact && fmt::format("{:.{}f}", number, std::max(scale, 0)) != text)
    throw RowRefusal{i, "would round " + text + "; keep identifiers in a symbol channel"};
  return number;
}

/// With 0 for a null.
std::vector<double> numbers_in(const Cells& cells) {
  std::vector<double> numbers;
  if (cells.type().form != Form::real || !cells.copy_to(numbers)) {
    numbers.resize(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (cells.has(i)) numbers[i] = number_at(cells, i);
    }
  }
  if (are_finite(numbers)) return numbers;
  const auto nan = std::ranges::find_if(numbers, [](double number) { return std::isnan(number); });
  if (nan != numbers.end())
    throw RowRefusal(nan - numbers.begin(), "is NaN; make it null if it stands for no value");
  return numbers;
}

/// For `read` to refuse an item of a list in the name of its row.
void by_items(std::span<const std::uint32_t> sizes, const auto& read) {
  try {
    read();
  } catch (const RowRefusal& refusal) {
    std::size_t row = 0;
    for (std::size_t end = sizes[0]; end <= refusal.row(); end += sizes[row]) ++row;
    throw RowRefusal{row, refusal.cause()};
  }
}

/// A value whose parts are all null is missing.
void note_nulls(std::size_t row, std::size_t nulls, std::size_t parts, std::size_t rows,
                BatchColumn& out) {
  if (nulls == 0) return;
  if (nulls != parts) throw RowRefusal{row, "has a null in only some of its parts"};
  out.present.resize(rows, 1);
  out.present[row] = 0;
}

void add_vectors(const Cells& cells, const Cells& parts, std::span<const std::uint32_t> sizes,
                 std::size_t length, BatchColumn& out) {
  for (std::size_t row = 0; row < sizes.size(); ++row) {
    if (sizes[row] != length && cells.has(row))
      throw RowRefusal{row, fmt::format("takes {} per row, not {}", length, sizes[row])};
  }
  by_items(sizes, [&] { out.numbers = numbers_in(parts); });
  if (cells.null_count() == 0 && parts.null_count() == 0) return;
  std::vector<double> spread(cells.size() * length);
  for (std::size_t row = 0, next = 0; row < cells.size(); next += sizes[row++]) {
    std::size_t nulls = 0;
    for (std::size_t i = 0; i < sizes[row]; ++i) {
      spread[row * length + i] = out.numbers[next + i];
      nulls += parts.has(next + i) ? 0 : 1;
    }
    note_nulls(row, nulls, length, cells.size(), out);
  }
  out.numbers = std::move(spread);
}

void add_places(const Cells& latitudes, const Cells& longitudes, BatchColumn& out) {
  const std::vector<double> north = numbers_in(latitudes);
  const std::vector<double> east = numbers_in(longitudes);
  for (std::size_t row = 0; row < north.size(); ++row) {
    out.numbers.insert(out.numbers.end(), {north[row], east[row]});
    note_nulls(row, (latitudes.has(row) ? 0 : 1) + (longitudes.has(row) ? 0 : 1), 2, north.size(),
               out);
  }
}

/// Each label is a set, unless it is several as files write them.
void take_as_sets(const Cells& cells, const Channel& channel, BatchColumn& out) {
  const std::string separator = channel.separator.empty() ? "|" : channel.separator;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (cells.has(row) && out.labels[out.codes[row]].find(separator) != std::string::npos)
      throw RowRefusal{
          row,
          fmt::format("may hold several labels; split the column at {} into lists", separator)};
  }
  out.sizes.assign(cells.size(), 1);
}

Duration length_at(const Cells& cells, std::size_t i) {
  const __int128_t nanos = cells.integer(i) * cells.type().unit;
  if (nanos % 1000 != 0) {
    throw RowRefusal{i,
                     "has nanoseconds, but a store keeps microseconds; round the column to those"};
  }
  return Duration{
      static_cast<std::int64_t>(std::clamp<__int128_t>(nanos / 1000, INT64_MIN, INT64_MAX))};
}

bool is_storable(Time time) { return are_storable({&time, 1}); }

void expect_times(const Type& type, const std::string& zone) {
  const bool is_simulated = zone == simulated_zone;
  const bool is_dated = type.form == Form::timestamp || type.form == Form::date;
  const bool is_counted =
      type.form == Form::duration || (is_numeric(type) && type.form != Form::boolean);
  if (type.form != Form::string && !(is_simulated ? is_counted : is_dated)) {
    refuse("holds {}, but takes {}", type.describe(),
           is_simulated
               ? "durations or seconds from zero, since the store's time is simulated"
               : "timestamps, dates or text; cast it, unless the store's zone is 'simulated'");
  }
  if (type.form == Form::timestamp && type.zone.empty() && zone != "UTC" && zone != "Etc/UTC")
    refuse("has no time zone, so it may be in UTC or in the store's, {}; give it one", zone);
}

}  // namespace

std::vector<Time> times_of(const Cells& cells, const Schema& schema) {
  const Type& type = cells.type();
  expect_times(type, schema.zone);
  std::vector<Time> times;
  if (type.unit != 1000 || !cells.copy_to(times)) {
    const Zone zone{schema};
    const query::ZoneRules rules{schema.zone};
    const auto time_at = [&](std::size_t i) {
      if (is_numeric(type)) return from_seconds(number_at(cells, i));
      if (type.form != Form::string) {
        const Time time{length_at(cells, i)};
        if (type.form != Form::date || !is_storable(time)) return time;
        const auto day = std::chrono::floor<std::chrono::days>(time);
        if (day != time) throw RowRefusal{i, "is a date with a time of day"};
        return rules.start_of(std::chrono::local_days{day.time_since_epoch()});
      }
      try {
        return zone.parse_time(cells.string(i));
      } catch (const Error& error) {
        throw RowRefusal{i, fmt::format("cannot be read: {}", error.what())};
      }
    };
    times.resize(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (cells.has(i)) times[i] = time_at(i);
    }
  }
  if (!are_storable(times)) {
    throw RowRefusal(std::ranges::find_if_not(times, is_storable) - times.begin(),
                     "lies outside the years 1 to 9999");
  }
  return times;
}

std::optional<std::pair<std::size_t, std::size_t>> place_members(const Type& type) {
  const auto is_named = [&](std::size_t member, std::initializer_list<std::string_view> names) {
    const Type& part = type.children[member];
    return std::ranges::count(names, part.name) != 0 &&
           (is_numeric(part.decoded()) || part.form == Form::null);
  };
  for (std::size_t first = 0; first < 2 && type.children.size() == 2; ++first) {
    if (is_named(first, {"latitude", "lat"}) &&
        is_named(1 - first, {"longitude", "lon", "lng", "long"}))
      return std::pair{first, 1 - first};
  }
  return std::nullopt;
}

BatchColumn ColumnConverter::convert(const Cells& cells, const Channel& channel,
                                     Allowance& allowance) {
  const Type& type = cells.type();
  const ValueType wanted = channel.value_type();
  const std::size_t length = channel.numbers_per_value();
  allowance.spend(cells.size() * length * sizeof(double));
  BatchColumn out{channel.name};
  for (std::size_t row = 0; row < cells.size() && cells.null_count() != 0; ++row)
    out.present.push_back(cells.has(row) ? 1 : 0);

  const Type* item = type.form == Form::list ? &type.children[0].decoded() : nullptr;
  const bool has_no_items = item != nullptr && item->form == Form::null;
  if (length == 0 && makes_labels(type)) {
    add_labels(cells, allowance, out);
    if (wanted == ValueType::labels) take_as_sets(cells, channel, out);
  } else if (wanted == ValueType::labels && item != nullptr &&
             (has_no_items || makes_labels(*item))) {
    const Cells labels = cells.items(out.sizes, allowance);
    by_items(out.sizes, [&] {
      for (std::size_t i = 0; labels.null_count() != 0; ++i) {
        if (!labels.has(i)) throw RowRefusal{i, "has a null among its labels"};
      }
      add_labels(labels, allowance, out);
    });
  } else if (length == 1 && is_numeric(type)) {
    out.numbers = numbers_in(cells);
  } else if (length != 0 && item != nullptr && (has_no_items || is_numeric(*item))) {
    std::vector<std::uint32_t> sizes;
    const Cells parts = cells.items(sizes, allowance);
    add_vectors(cells, parts, sizes, length, out);
  } else if (const auto members = place_members(type); members && wanted == ValueType::place) {
    add_places(cells.member(members->first), cells.member(members->second), out);
  } else {
    refuse("holds {}, which do not suit a {} channel", type.describe(), name_of(channel.kind));
  }
  return out;
}

void ColumnConverter::add_labels(const Cells& cells, Allowance& allowance, BatchColumn& out) {
  const auto add = [&](std::size_t i) -> std::uint32_t {
    const bool is_string = cells.type().form == Form::string;
    allowance.spend(sizeof(std::string) + (is_string ? cells.string(i).size() : 0));
    out.labels.push_back(is_string ? std::string{cells.string(i)} : spelling_of(cells, i));
    return out.labels.size() - 1;
  };
  out.codes.resize(cells.size());
  if (cells.dictionary_size() == 0) {
    LabelTable known;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!cells.has(i)) continue;
      out.codes[i] = cells.type().form == Form::string
                         ? known.code_of(cells.string(i), out.labels, [&] { return add(i); })
                         : add(i);
    }
    return;
  }
  for (const std::size_t place : coded_places_) codes_[place] = no_code;
  coded_places_.clear();
  codes_.resize(std::max(codes_.size(), cells.dictionary_size()), no_code);
  const std::span<const std::size_t> places = cells.places();
  std::uint32_t* known = codes_.data();
  std::uint32_t* codes = out.codes.data();
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i] == Cells::nowhere) continue;
    if (known[places[i]] == no_code) [[unlikely]] {
      coded_places_.push_back(places[i]);
      known[places[i]] = add(i);
    }
    codes[i] = known[places[i]];
  }
}

}  // namespace stemdb::engine::arrow
