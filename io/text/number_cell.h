// Numbers as spreadsheets write them: with a decimal point or comma, and perhaps in thousands.
#pragma once

#include <optional>
#include <string_view>

namespace stemdb::io {

enum class NumberShape {
  none,
  plain,   ///< The same with either decimal mark.
  point,   ///< Only a decimal point explains it: 1.5, 1,234.5
  comma,   ///< Only a decimal comma does.
  either,  ///< Each gives another value: 1.234, 1,234
  not_finite,
};

/// True for empty text.
bool is_digits(std::string_view text);

NumberShape shape_of_number(std::string_view text);

/// `mark` is '.' or ','. The other one, a space or an apostrophe may stand between thousands.
std::optional<double> read_number(std::string_view text, char mark);

}  // namespace stemdb::io
