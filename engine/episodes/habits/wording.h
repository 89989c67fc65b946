// Findings in the user's words.
#pragma once

#include <optional>
#include <string>

#include "query/source/zone.h"
#include "storage/derived/episode_records.h"

namespace stemdb::engine::episodes {

/// The label is empty for a pause. A stay that `goes_on` has lasted so long so far.
std::string put_in_words(const storage::Finding& finding, const std::optional<std::string>& label,
                         query::LocalClock& clock, bool goes_on = false);

}  // namespace stemdb::engine::episodes
