// Makes the matcher for each kind of term. A kind's checks, similarity, bound and scan live
// together in the file named for it. All of these throw invalid_argument for a term that does not
// fit.
#pragma once

#include <memory>
#include <span>

#include "query/matchers/matcher.h"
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
};

MatcherPtr match_labels(const Target& target, const LabelTerm& term);
MatcherPtr match_nodes(const Source& source, const Field& field, const LabelTerm& term);
MatcherPtr match_box(const Target& target, const BoxTerm& term);
MatcherPtr match_direction(const Target& target, const BoxTerm& term);
MatcherPtr match_bits(const Target& target, const BitsTerm& term);
MatcherPtr match_place(const Target& target, const GeoTerm& term);
MatcherPtr match_presence(const Source& source, std::size_t column);
/// `scale` is in microseconds.
MatcherPtr match_time(const Interval& interval, double scale);
MatcherPtr match_clock(const ClockTerm& term);

[[noreturn]] inline void refuse_term(std::string_view channel, const std::string& fault) {
  throw Error(ErrorCode::invalid_argument, "the cue for '" + std::string{channel} + "' " + fault);
}

}  // namespace stemdb::query
