#include "io/infer/profile.h"

#include <algorithm>

#include "io/text/csv_cell.h"
#include "io/text/number_cell.h"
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

void count_time(std::string_view text, Notation& notation) {
  const TimeShape shape = shape_of_time(text);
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

void count_text(std::string_view text, Cell::Type type, KindProfile& kinds, Notation& notation) {
  const NumberShape shape = shape_of_number(text);
  kinds.longest = std::max(kinds.longest, text.size());
  kinds.blanks += text.empty();
  if (shape == NumberShape::none) {
    kinds.with_bar += type == Cell::Type::untyped && text.find('|') != std::string_view::npos;
    kinds.booleans +=
        text.size() <= 5 && (lower_case(text) == "true" || lower_case(text) == "false");
    kinds.strings.add(text);
    if (reads_as_sentence(text)) kinds.sentences.add(text);
    return count_time(text, notation);
  }
  ++notation.numbers;
  notation.packed_dates += is_packed_date(text);
  notation.points += shape == NumberShape::point;
  notation.commas += shape == NumberShape::comma;
  if (type == Cell::Type::string) return;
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
    if (slot.type == Cell::Type::missing) continue;
    ++kinds.values;
    ++notation.values;
    if (const Cell* array = arrays.read(rows, slot)) {
      count_array(*array, kinds);
    } else {
      count_text(rows.text_of(slot), slot.type, kinds, notation);
    }
  }
}

}  // namespace stemdb::io
