// What a channel's kind decides: its name, the values that it allows, and how it is cued and
// matched. How values are stored and handed to callers follows from the value type alone.
#pragma once

#include "query/kinds/term_text.h"
#include "query/matchers/matchers.h"

namespace stemdb::query {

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
