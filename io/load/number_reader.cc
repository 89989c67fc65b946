// A column's numbers, and its decimal mark.
#include <fmt/core.h>

#include "io/load/channel_reader.h"
#include "io/text/number_cell.h"
#include "io/text/text.h"

namespace stemdb::io {

FileMarks::FileMarks(const Columns& columns, char delimiter, ImportOptions::Decimal option) {
  if (option == ImportOptions::Decimal::comma) stated = ',';
  if (option == ImportOptions::Decimal::point || delimiter == 0) stated = '.';
  bool points = false;
  bool commas = false;
  for (const Column& column : columns) {
    if (column.notation->numbers * 2 < column.notation->values) continue;
    points |= column.notation->points > 0;
    commas |= column.notation->commas > 0;
  }
  if (points != commas) proven = points ? '.' : ',';
  point_is_usual = delimiter != ';' && !commas;
}

NumberReader::NumberReader(const Notation& own, const FileMarks& file)
    : mark_(file.proven), point_is_usual_(file.point_is_usual) {
  if (own.points + own.commas > 0) mark_ = own.points >= own.commas ? '.' : ',';
  mark_ = file.stated.value_or(mark_);
}

double NumberReader::read_any(std::string_view text) const {
  text = trim(text);
  if (mark_ != 0) {
    if (const auto number = read_number(text, mark_)) return *number;
  } else if (point_is_usual_) {
    if (const auto number = parse_number(text)) return *number;
  }
  const NumberShape shape = shape_of_number(text);
  if (shape == NumberShape::not_finite) {
    throw BadRow(fmt::format("{} is not a finite number; if it means no value, add --missing {}",
                             quote(text), text));
  }
  if (text.find_first_not_of("-.?") == std::string_view::npos) {
    throw BadRow(fmt::format("{} is not a number; if it means no value, add --missing={}",
                             quote(text), quote(text)));
  }
  if (shape == NumberShape::none) throw BadRow(quote(text) + " is not a number");
  if (mark_ != 0) {
    throw BadRow(fmt::format("{} is not a number with a decimal {}; see --decimal", quote(text),
                             mark_ == '.' ? "point" : "comma"));
  }
  const auto number = read_number(text, '.');
  if (number && shape == NumberShape::plain) return *number;
  throw AmbiguousCell(quote(text) +
                      " may have a decimal mark or a thousands separator; give --decimal point or "
                      "--decimal comma");
}

}  // namespace stemdb::io
