// What a store must answer, by plain loops over every event. It shares no code with the library.
#pragma once

#include <vector>

#include "stemdb/cue.h"
#include "stemdb/cursor.h"
#include "stemdb/schema.h"

namespace stemdb::testing {

struct Scored {
  EventId id = 0;
  double score = 0;

  bool operator==(const Scored&) const = default;
};

std::vector<Scored> scores_of(const std::vector<Hit>& hits);

/// `events` have their ids, and `schema` its scales as the store fixed them.
std::vector<Scored> reference_recall(const Schema& schema, const std::vector<Event>& events,
                                     const Cue& cue);
std::vector<Event> reference_select(const Schema& schema, const std::vector<Event>& events,
                                    const Selection& selection);

std::vector<Event> drain(Cursor cursor);

}  // namespace stemdb::testing
