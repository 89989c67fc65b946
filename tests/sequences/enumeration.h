// What a sequence must answer, by listing every match. It shares no code with the library.
#pragma once

#include <optional>
#include <vector>

#include "stemdb/sequence.h"
#include "tests/support/reference.h"

namespace stemdb::testing {

struct Matched {
  double score = 0;
  std::string label{};
  std::vector<EventId> steps{};  ///< 0 for one that was missed.
  bool operator==(const Matched&) const = default;
};

std::vector<Matched> matched_in(const std::vector<SequenceHit>& hits);

/// Empty if there are too many matches to list. Periods must be lengths, in UTC. Given a `slot`,
/// the steps are an example's: an event may match several, and a match lies in three slots.
std::optional<std::vector<Matched>> enumerate_matches(const Schema& schema,
                                                      const std::vector<Event>& events,
                                                      const Sequence& sequence, const Cue& cue,
                                                      std::optional<Duration> slot = {});

}  // namespace stemdb::testing
