// A column's numbers, and its decimal mark.
#include <fmt/core.h>

#include "io/load/channel_reader.h"
#include "io/text/number_cell.h"
#include "io/text/text.h"

namespace stemdb::io {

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
  if (shape == NumberShape::not_finite) throw NotANumber(quote(text) + " is not a finite number");
  if (shape == NumberShape::none) throw NotANumber(quote(text) + " is not a number");
  if (mark_ != 0) {
    throw NotANumber(fmt::format("{} is not a number with a decimal {}", quote(text),
                                 mark_ == '.' ? "point" : "comma"));
  }
  const auto number = read_number(text, '.');
  if (number && shape == NumberShape::plain) return *number;
  throw AmbiguousCell(quote(text) +
                      " may have a decimal mark or a thousands separator; give --decimal point or "
                      "--decimal comma");
}

}  // namespace stemdb::io
