// What a store must answer, by plain loops over every event. It shares no code with the library.
#pragma once

#include <map>
#include <vector>

#include "stemdb/cue.h"
#include "stemdb/cursor.h"
#include "stemdb/schema.h"
#include "stemdb/store.h"

namespace stemdb::testing {

struct Scored {
  EventId id = 0;
  double score = 0;

  bool operator==(const Scored&) const = default;
};

std::vector<Scored> scores_of(const std::vector<Hit>& hits);

/// Of a symbol, set or field.
Labels labels_of(const Event& event, const std::string& name);

/// The automatic scales that have events behind them, by channel.
using AutoScales = std::map<std::string, double>;
AutoScales reference_scales(const Schema& schema, const std::vector<Event>& events);

/// `events` have their ids.
std::vector<Scored> reference_recall(const Schema& schema, const std::vector<Event>& events,
                                     const Cue& cue, const AutoScales& scales);
inline std::vector<Scored> reference_recall(const Schema& schema, const std::vector<Event>& events,
                                            const Cue& cue) {
  return reference_recall(schema, events, cue, reference_scales(schema, events));
}
std::vector<Event> reference_select(const Schema& schema, const std::vector<Event>& events,
                                    const Selection& selection);

std::vector<Event> drain(Cursor cursor);
/// Appends `added` to the store, and with their ids to `events`.
void append_to_both(Store& store, std::vector<Event>& events, std::vector<Event> added);

}  // namespace stemdb::testing
