// Lists as programs print them into a cell: `[0.5 1.]`, `['a', "b's"]`, `[hay, oats]`, `{a,b}`,
// `(1, 2)` and `c("a", "b")`.
#pragma once

#include <cstddef>
#include <string_view>

#include "io/text/cell.h"

namespace stemdb::io {

/// False if the text is no such list.
bool read_printed_list(std::string_view text, Cell& cell);

/// Whether the text starts as a list of numbers or quoted labels, and goes on with "...".
bool is_cut_list(std::string_view text);

/// How many numbers the text holds between commas, as in `120,80`. 0 if it holds anything else.
std::size_t numbers_between_commas(std::string_view text);

/// Whether bars stand in the text as they do not between labels: beside a space or each other, at
/// an end, among the marks of prose, a command or a URL, or between equal parts.
bool has_loose_bars(std::string_view text);

}  // namespace stemdb::io
