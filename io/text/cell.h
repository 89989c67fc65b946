// One value of a row in a file, before a channel gives it a meaning.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace stemdb::io {

inline constexpr std::size_t column_limit = 20'000;

struct Cell {
  enum class Type : std::uint8_t {
    missing,
    untyped,  ///< From CSV: `text` may turn out to be anything.
    string,   ///< `text` is known to be text.
    number,   ///< From JSON: `text` has a decimal point, if any mark.
    strings,  ///< An array, in `strings`. Also an empty one.
    numbers,  ///< An array, in `numbers`.
    booleans  ///< An array, as 0 and 1 in `numbers`.
  };

  [[nodiscard]] bool is_array() const { return type >= Type::strings; }

  Type type = Type::missing;
  std::string_view text;  ///< Valid until the next row. Empty for an array.
  std::vector<std::string> strings;
  std::vector<double> numbers;
  bool may_be_label = false;  ///< Nothing but its brackets makes it an array, as in [hay].
};

/// Something is wrong with one row, and the next can still be read.
class BadRow : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace stemdb::io
