// The report: one HTML page that holds its data, its scripts and Chart.js.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "stemdb/episode_types.h"
#include "stemdb/store.h"

namespace stemdb::tools {

struct ReportOptions {
  std::string title{};
  std::optional<EpisodeId> episode{};  ///< To show first, apart from the most surprising.
};

/// Reads every event twice, in bounded memory.
std::string render_report(const Store& store, const ReportOptions& options);

/// Whether a file that starts so is a report. 200 bytes are enough.
bool is_report(std::string_view start);

}  // namespace stemdb::tools
