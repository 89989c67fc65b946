// The reference's terms that judge an event by the others. Words are whatever spaces set apart.
#pragma once

#include <map>
#include <vector>

#include "stemdb/cue.h"

namespace stemdb::testing {

bool has_all_words(const std::string& text, const std::string& words);

/// By id. `events` are those that pass the filters, in time order.
std::map<EventId, double> word_similarities(const std::vector<const Event*>& events,
                                            const Term& term, std::size_t context);

/// Removes from `events`, which are in time order, those that the filters' terms of `latest` do.
void keep_latest(const std::vector<Term>& filters, std::vector<const Event*>& events);

}  // namespace stemdb::testing
