// What Watcher does: one filter for each actor, fed with events by their labels.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "engine/episodes/segment/unfinished.h"
#include "engine/episodes/store/episode_reader.h"
#include "engine/episodes/watch/filter.h"
#include "stemdb/episodes.h"

namespace stemdb {

// It would otherwise be exported, like the class around it.
class [[gnu::visibility("hidden")]] Watcher::Impl {
 public:
  /// Copies all that it needs.
  Impl(const engine::episodes::BoundScript& script, const query::ZoneRules& zone);

  [[nodiscard]] const EpisodeLayout& layout() const { return script_.layout; }
  std::vector<Outlook> observe(const Event& event);

 private:
  using Label = std::optional<std::string>;

  struct Stream {
    engine::episodes::Bounds bounds;
    engine::episodes::Filter filter;
    Label bound{};
    storage::LabelCode bound_changes = 0;
    Label symbol{};
    Time step_start{};
    Time latest = Time::min();
    Time busy_until{};   // The latest end so far.
    bool ended = false;  // The latest event had an end.
    engine::episodes::Unfinished<Label> unfinished{};
  };

  Outlook step(Stream & stream, Time time, const Label& symbol, bool first);
  [[nodiscard]] Recalled name(std::size_t variable, engine::episodes::Guess guess) const;

  storage::Script script_;
  engine::episodes::Chain chain_;
  query::ZoneRules zone_;
  query::LocalClock clock_;
  std::vector<std::vector<Label>> labels_;  // By variable, then value.
  std::map<Label, storage::ValueId> symbols_;
  std::map<Label, Stream> streams_;  // By actor.
};

}  // namespace stemdb
