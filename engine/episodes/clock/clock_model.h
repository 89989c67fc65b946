// The model of the clock: a timetable that recalls a day moment by moment.
#pragma once

#include <memory>

#include "engine/episodes/model/model.h"
#include "query/source/zone.h"

namespace stemdb::engine::episodes {

/// The script must have timetables. It and the vocabulary must outlive the model.
std::unique_ptr<Model> make_clock_model(const Script& script, const Vocabulary& vocabulary,
                                        const query::ZoneRules& zone);

}  // namespace stemdb::engine::episodes
