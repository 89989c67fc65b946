// What a channel's kind decides: its name, the values that it allows, and how it is cued and
// matched. How values are stored and handed to callers follows from the value type alone.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "query/matchers/matchers.h"
#include "stemdb/cue.h"

namespace stemdb::query {

// The pieces that terms are written in. Whatever cannot be read throws invalid_argument.

/// Of "A,B" or "[A, B]".
std::vector<std::string_view> parts_of(std::string_view text);
double number_in(std::string_view text);
std::vector<double> numbers_in(std::string_view text);
/// "A", "A..B", "A.." or "..B", where an end that is left out is infinite. It may run backwards.
Range range_in(std::string_view text, double (*read)(std::string_view) = number_in);
LabelTerm label_in(std::string_view text);

/// "VALUE~RADIUS", of which the radius is optional.
struct Around {
  explicit Around(std::string_view text) : value(text.substr(0, text.find('~'))) {
    if (value.size() < text.size()) radius = text.substr(value.size() + 1);
  }
  std::string_view value;
  std::optional<std::string_view> radius;
};

/// The functions throw invalid_argument for what does not fit the channel.
struct KindRules {
  std::string_view name;
  ValueType value_type;
  /// Whether fields can learn from it, as they do from any value of its type.
  bool learnable = true;

  bool scaled = false;
  std::vector<double> (*parse_scale)(std::string_view text) = numbers_in;
  /// Where nobody states one. 0 for a scale that follows the stored values.
  double default_scale = 0;

  /// For a numeric kind that allows only some finite numbers. It gets any number of whole values.
  void (*check)(const Channel& channel, std::span<const double> numbers) = nullptr;
  /// Reads what follows CHANNEL= in a term.
  Term::Pattern (*parse)(const Channel& channel, std::string_view text);
  MatcherPtr (*match)(const Target& target, const Term& term);
};

/// Throws invalid_argument if the channel is of no known kind.
const KindRules& rules_of(const Channel& channel);

}  // namespace stemdb::query
