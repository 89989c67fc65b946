// Reader's longer answers: a cue's hits as whole events, and a count of what a table holds.
#pragma once

#include <vector>

#include "engine/read/view.h"
#include "query/plan/plan.h"
#include "query/source/source.h"
#include "stemdb/cue.h"
#include "stemdb/reader.h"
#include "storage/table/table_reader.h"

namespace stemdb::engine {

std::vector<Hit> recall(const query::Source& source, const Cue& cue);
std::vector<EventId> recall_ids(const query::Source& source, const Cue& cue);
std::vector<std::vector<Hit>> recall_each(const query::Source& source, std::span<const Cue> cues);
Explanation explain(const query::Source& source, const Cue& cue, storage::RowAddress address);

std::vector<SequenceHit> recall_sequence(const query::Source& source, const Sequence& sequence,
                                         const Cue& cue);

/// Which channels and fields a cue's hits come with. The cue must outlive it.
class ChannelChoice {
 public:
  /// Throws not_found.
  ChannelChoice(const query::Source& source, const Cue& cue);

  void apply(Event& event) const;

 private:
  const std::optional<std::vector<std::string>>& names_;
};

/// Gives each found row its event, and its explanation by the plan for its place among them.
std::vector<Hit> hits_of(const query::Source& source,
                         const std::function<const query::Plan&(std::size_t)>& plan_for,
                         std::span<const query::Found> found, const ChannelChoice& choice,
                         query::Workspace& space);

std::uint64_t size_of(const query::Source& source);
Info info_of(const View& view);

}  // namespace stemdb::engine
