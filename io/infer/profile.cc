#include "io/infer/profile.h"

#include <algorithm>

#include "io/text/csv_cell.h"
#include "io/text/number_cell.h"
#include "io/text/printed_list.h"
#include "io/text/prose.h"
#include "io/text/text.h"

namespace stemdb::io {
namespace {

void count_array(const Cell& array, KindProfile& kinds) {
  ++(array.type == Cell::Type::strings   ? kinds.label_arrays
     : array.type == Cell::Type::numbers ? kinds.number_arrays
                                         : kinds.bit_arrays);
  if (kinds.array_size == 0 && array.type != Cell::Type::strings) {
    kinds.array_size = array.numbers.size();
  }
}

void count_time(std::string_view text, std::string_view format, Notation& notation) {
  TimeShape shape = shape_of_time(text, format);
  if (!shape.date && !shape.clock && !format.empty()) shape = shape_of_time(text);
  if (!shape.date && !shape.clock) return;
  ++(!shape.clock ? notation.dates : !shape.date ? notation.clocks : notation.instants);
  notation.midnights += shape.date && text.ends_with(spreadsheet_midnight);
  notation.local += !shape.offset;
  notation.day_first += shape.order == DateOrder::day_first;
  notation.month_first += shape.order == DateOrder::month_first;
}

bool is_packed_date(std::string_view text) {
  if (text.size() < 8 || text.size() > 14 || text.size() % 2 != 0 || !is_digits(text)) return false;
  const auto holds = [&](std::size_t at, std::string_view low, std::string_view high) {
    return at >= text.size() || (text.substr(at, 2) >= low && text.substr(at, 2) <= high);
  };
  return holds(0, "19", "20") && holds(4, "01", "12") && holds(6, "01", "31") &&
         holds(8, "00", "24");
}

// The marks that in CSV may set items apart.
void count_marks(std::string_view text, KindProfile& kinds) {
  if (text.find('|') != std::string_view::npos) {
    ++kinds.with_bar;
    if (kinds.loose_bars.empty() && has_loose_bars(text)) kinds.loose_bars = text;
  }
  if (numbers_between_commas(text) == 0) return;
  if (kinds.tuples++ == 0) kinds.first_tuple = text;
  const auto places = [](std::string_view tuple) { return tuple.size() - tuple.rfind(',') - 1; };
  kinds.tuples_vary |= places(text) != places(kinds.first_tuple);
  kinds.tuple_ends_in_zero |= places(text) > 1 && text.ends_with('0');
}

void count_text(std::string_view text, RowChunk::Slot slot, KindProfile& kinds,
                Notation& notation) {
  if (slot.type == Cell::Type::untyped) count_marks(text, kinds);
  const NumberShape shape = shape_of_number(text);
  kinds.longest = std::max(kinds.longest, text.size());
  kinds.blanks += text.empty();
  if (shape == NumberShape::none) {
    const bool is_void = !text.empty() && is_placeholder(text);
    kinds.placeholders += is_void;
    kinds.codes += text.size() >= 2 && text.size() <= 4 && !slot.quoted &&
                   std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
    kinds.booleans +=
        text.size() <= 5 && (lower_case(text) == "true" || lower_case(text) == "false");
    kinds.strings.add(text);
    if (!is_void && reads_as_sentence(text)) kinds.sentences.add(text);
    return;
  }
  ++notation.numbers;
  notation.packed_dates += is_packed_date(text);
  notation.points += shape == NumberShape::point;
  notation.commas += shape == NumberShape::comma;
  if (slot.type == Cell::Type::string) return;
  kinds.fractions += text.find_first_of(".,") != std::string_view::npos && !whole_number_in(text);
  ++kinds.numbers;
  kinds.identifiers += is_identifier(text);
  kinds.long_integers += is_long_integer(text);
}

}  // namespace

void Evidence::add(std::size_t file, const std::string& name, const RowChunk& rows,
                   std::size_t column) {
  KindProfile& kinds = kinds_[name];
  Notation& notation = notations_[{file, name}];
  ArrayReader arrays;
  for (const RowChunk::Row& row : rows.rows) {
    const RowChunk::Slot slot = rows.slot(row, column);
    const auto text = rows.text_of(slot);
    kinds.bare_na += !slot.is_label() && !slot.declared && text == "NA";
    kinds.declared_missing += slot.declared;
    if (!slot.is_label()) continue;
    ++kinds.values;
    if (slot.type == Cell::Type::missing || is_cut_list(text)) {
      ++kinds.blanks;
      continue;
    }
    ++notation.values;
    const Cell* array = arrays.read(rows, slot);
    if (array != nullptr && !array->may_be_label) {
      count_array(*array, kinds);
      continue;
    }
    kinds.bare_lists += array != nullptr;
    if (array != nullptr && text.find(',') != text.npos && kinds.long_bare_list.empty())
      kinds.long_bare_list = text;
    const std::uint64_t numbers = notation.numbers;
    count_text(text, slot, kinds, notation);
    if (notation.numbers == numbers || !time_format_.empty())
      count_time(text, time_format_, notation);
  }
}

}  // namespace stemdb::io
