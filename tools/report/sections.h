// The data that the page's scripts draw, a section at a time. Its size is bounded for any store.
#pragma once

#include <nlohmann/json.hpp>

#include "io/text/text.h"
#include "stemdb/store.h"
#include "tools/report/page.h"

namespace stemdb::tools {

using Json = nlohmann::json;

/// Stored text as a chart can show it.
inline std::string caption(std::string_view text) { return io::shorten(io::printable(text), 120); }

/// Adds `activity` and `channels`.
void add_event_sections(Json& data, const Snapshot& store);
Json describe_fields(const Snapshot& store);
Json describe_episodes(const Store& store, std::optional<EpisodeId> requested);

}  // namespace stemdb::tools
