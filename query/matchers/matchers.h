// The matchers that several kinds or the built-in channels use. All of these throw invalid_argument
// for a term that does not fit.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "query/matchers/matcher.h"
#include "query/source/population.h"
#include "stemdb/cue.h"

namespace stemdb::query {

using MatcherPtr = std::unique_ptr<const Matcher>;

/// The stored channel that a term is about.
struct Target {
  const Source& source;
  const Channel& channel;
  std::size_t column;
  std::span<const double> scale;  ///< One value, or one per part.
  bool auto_scale = false;
  /// For a scored term: the rows that pass the question's filters, listed at the first call.
  std::function<std::shared_ptr<const Population>()> population{};
  std::size_t context = 0;
};

MatcherPtr match_symbol(const Target& target, const Term& term);
MatcherPtr match_set(const Target& target, const Term& term);
MatcherPtr match_nodes(const Source& source, std::size_t column, const Term& term);
MatcherPtr match_box(const Target& target, const BoxTerm& term);
MatcherPtr match_direction(const Target& target, const BoxTerm& term);
MatcherPtr match_rotation(const Target& target, const BoxTerm& term);
/// The point that a cosine vector or a rotation is cued with, rounded as its values are.
Vector direction_in(const Channel& channel, const BoxTerm& term);
MatcherPtr match_words(const Target& target, const Term& term);
MatcherPtr match_all_words(const Target& target, const Term& term);
MatcherPtr match_latest(const Source& source, std::span<const std::size_t> columns,
                        const Population& population);
MatcherPtr match_presence(const Source& source, std::size_t column);
/// `scale` is in microseconds.
MatcherPtr match_time(const Interval& interval, double scale);
MatcherPtr match_clock(const ClockTerm& term);
MatcherPtr match_weekday(const Term& term);
MatcherPtr match_duration(const Term& term);
MatcherPtr match_id(const Term& term);
/// Its similarity is 0 where that of `filter` is 1, and otherwise 1.
MatcherPtr match_opposite(MatcherPtr filter);

inline bool is_latest(const Term& term) { return std::holds_alternative<LatestTerm>(term.pattern); }
inline bool is_words(const Term& term) { return std::holds_alternative<WordsTerm>(term.pattern); }
inline bool has_latest(const Cue& cue) { return std::ranges::any_of(cue.filters, is_latest); }

[[noreturn]] inline void refuse_term(std::string_view channel, const std::string& fault) {
  refuse("the cue for '{}' {}", channel, fault);
}

template <class Pattern>
const Pattern& pattern_of(const Term& term, std::string_view expected) {
  if (const auto* pattern = std::get_if<Pattern>(&term.pattern)) return *pattern;
  refuse_term(term.channel, "must be " + std::string{expected});
}

}  // namespace stemdb::query
