// A mem ages from its end, and lasts in proportion to what it told.
#include <algorithm>
#include <cmath>

#include "engine/episodes/store/operations.h"

namespace stemdb::engine::episodes {
namespace {

constexpr double least_gain = 0.1;  // A mem may even raise the loss, on the way to exact recall.

double retention(Time end, double gain, const ForgetOptions& options) {
  const double age = std::max(0.0, seconds(options.at - end));
  return std::exp(-age / (seconds(options.scale) * std::max(gain, least_gain)));
}

}  // namespace

Forgetting forget(EpisodeReader& reader, EpisodeWriter& writer, const ForgetOptions& options) {
  require(options.scale > Duration{}, "the time scale must be above 0");
  require(options.threshold > 0 && options.threshold < 1, "the threshold must lie between 0 and 1");
  require(earliest_time <= options.at && options.at <= latest_time,
          "the time must lie in the years 1 to 9999");
  Forgetting result;
  reader.episodes().for_each({}, [&](storage::Episode episode, std::size_t /*bytes*/) {
    const Columns& columns = reader.script_of(episode).columns;
    const std::size_t anchors = episode.anchors.size();
    const std::size_t findings = episode.findings.size();
    const std::size_t lost = writer.remove(episode, [&](const Mem& mem) {
      const double retained = retention(mem.to, mem.gain, options);
      if (episode.pinned || retained >= options.threshold) return false;
      result.forgotten.push_back({episode.id,
                                  columns.name(mem.variable),
                                  columns.variable(mem.variable).label(mem.code),
                                  {mem.from, mem.to},
                                  retained,
                                  episode.events_dropped});
      return true;
    });
    result.kept += episode.mems.size();
    const std::size_t faded = std::erase_if(episode.findings, [&](const storage::Finding& finding) {
      return !episode.pinned && !episode.is_silent() &&
             retention(finding.span.to, finding.surprise, options) < options.threshold;
    });
    if (lost + faded == 0) return;
    result.reasons += findings - episode.findings.size();
    if (lost != 0) result.anchors += anchors;
    episode.forgotten += lost;
    writer.update(episode);
  });
  return result;
}

}  // namespace stemdb::engine::episodes
