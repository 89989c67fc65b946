// How text stays text in a CSV cell. Writing and reading share these rules, so that a dump imports
// unchanged: an apostrophe goes before a label that a spreadsheet would run as a formula, or that
// import would take for something else, and is removed from just such labels.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stemdb::io {

/// NA, N/A, null and the like.
bool is_missing_word(std::string_view text);
inline constexpr std::size_t longest_missing_word = 4;
/// `unavailable`, `-`, `#DIV/0!` and the like, which among numbers probably mean no value.
bool is_placeholder(std::string_view text);

/// "17" for "17.0", as a program writes an identifier that it has held in a float.
std::optional<std::string> whole_number_in(std::string_view text);

/// Digits that name something and measure nothing: with a leading zero, or more than a double
/// holds.
bool is_identifier(std::string_view text);
/// A whole number of nine digits or more. A column of nothing else holds identifiers.
bool is_long_integer(std::string_view text);
/// `id`, `ship_id`, `userId`, `MMSI` and the like.
bool is_identifier_column(std::string_view name);

/// Whether the cell starts with an apostrophe that only marks the rest as text.
bool is_guarded(std::string_view cell);

/// Quotes the cell if it needs it.
std::string csv_cell(std::string_view cell);
/// Guards and quotes. Digits need no guard in a `column` whose name marks them as identifiers.
std::string csv_text(std::string_view text, std::string_view column = {});

/// Whether a set's label can stand between separators as it is.
bool is_plain_label(std::string_view label, std::string_view separator);

}  // namespace stemdb::io
