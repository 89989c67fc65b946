// The public class: opens a commit or a write, delegates, and turns codes into labels.
#include "stemdb/episodes.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "engine/episodes/script/memory.h"
#include "engine/episodes/steps/chain.h"
#include "engine/episodes/store/operations.h"
#include "engine/episodes/watch/watcher.h"
#include "engine/read/access.h"
#include "engine/store/transaction.h"

namespace stemdb {
namespace {

using namespace engine::episodes;

auto episodes_view(const Store& store) { return engine::Access::whole_view(store, "episodes"); }

// Returns `action(reader, writer)`, run as one write or as its preview.
template <class Action>
auto change(Store& store, bool preview, const Action& action) {
  if (const auto view = episodes_view(store); preview) {
    EpisodeReader reader(view);
    EpisodeWriter nowhere(nullptr);
    return action(reader, nowhere);
  }
  Writer write = store.write();
  auto result = engine::Access::transaction(write).change([&](engine::Draft& draft) {
    EpisodeReader reader(draft.view());
    EpisodeWriter writer(&draft);
    auto done = action(reader, writer);
    writer.flush();
    return done;
  });
  write.commit();
  return result;
}

ScriptInfo describe(const Script& script, std::size_t bytes) {
  return {.version = script.version,
          .layout = script.layout,
          .span = script.span,
          .episodes = script.episodes,
          .steps = script.steps,
          .symbols = script.alphabets.back().size() - 1,
          .goal_paths = script.routines.size() - 1,
          .states = Chain(script).states(),
          .clock = !script.timetables.empty(),
          .bytes = bytes};
}

EpisodeInfo describe(const storage::Episode& episode, const Columns& columns, std::size_t bytes) {
  const auto& actor = columns.actor();
  return {.id = episode.id,
          .script = episode.script,
          .actor = actor ? actor->label(episode.actor) : std::nullopt,
          .span = episode.span,
          .events = episode.events.count,
          .steps = episode.steps,
          .mems = static_cast<std::uint32_t>(episode.mems.size()),
          .anchors = static_cast<std::uint32_t>(episode.anchors.size()),
          .forgotten = episode.forgotten,
          .surprise = episode.surprise,
          .exact = episode.exact,
          .by_clock = episode.by_clock,
          .guessed_goals = episode.guessed_goals,
          .pinned = episode.pinned,
          .events_dropped = episode.events_dropped,
          .bytes = bytes};
}

// Leaves out the remains of episodes whose events were dropped, and those still going on unless
// there is no other.
std::vector<Trace> read_traces(EpisodeReader& reader, const Columns& columns, Interval interval) {
  std::vector<Trace> finished;
  std::vector<Trace> going_on;
  const Time present = reader.source().present();
  const std::uint64_t dropped = cut_episodes(reader, columns, interval, [&](const Cut& cut) {
    if (!cut.continuous) return;
    (cut.is_going_on(present) ? going_on : finished).push_back(cut.trace(columns.layout()));
  });
  require(!finished.empty() || !going_on.empty() || dropped == 0,
          "the episodes in the interval have had their events dropped, and a script needs events");
  return std::move(finished.empty() ? going_on : finished);
}

Mem as_mem(const ReconstructOptions::Assumption& assumption, const Columns& columns) {
  std::size_t variable = 0;
  while (variable < columns.variables() && columns.name(variable) != assumption.channel) ++variable;
  require(variable < columns.variables(), "'{}' is neither observed nor a goal in this episode",
          assumption.channel);
  require(assumption.during.from <= assumption.during.to, "an assumption ends before it starts");
  const auto code = columns.variable(variable).find(assumption.label);
  if (!code) {
    throw Error(ErrorCode::not_found,
                fmt::format("'{}' has no label '{}'", assumption.channel, assumption.label));
  }
  const auto [from, to] = assumption.during;
  return {.variable = static_cast<std::uint8_t>(variable), .code = *code, .from = from, .to = to};
}

}  // namespace

ScriptInfo Episodes::learn(const EpisodeLayout& layout, const LearnOptions& options) {
  require(options.max_states >= 1 && options.max_states <= limits::hidden_states,
          "the hidden states must number 1 to {}", limits::hidden_states);
  const auto view = episodes_view(store_);
  EpisodeReader reader(view);
  auto traces = read_traces(reader, Columns(view->source(), layout), options.interval);
  if (!layout.goals.empty() && !traces.empty()) {
    std::erase_if(traces, [](const Trace& trace) { return !trace.has_goals(); });
    require(!traces.empty(), "no episode in the interval has a goal: learn without goals");
  }
  require(!traces.empty(), "no episode with '{}' starts in the interval", layout.observed);
  query::LocalClock clock(view->source().zone);
  const bool by_clock = options.clock && layout.bound == EpisodeLayout::Bound::day;
  Script script = learn_script(std::move(traces), options, by_clock ? &clock : nullptr);
  script.layout = layout;

  Writer write = store_.write();
  const std::size_t bytes = engine::Access::transaction(write).change([&](engine::Draft& draft) {
    auto& shelf = draft.shelf({storage::ShelfKind::scripts});
    script.version = shelf.counter() + 1;
    const storage::Bytes record = storage::encode_script(script);
    shelf.put(script.version, record);
    shelf.set_counter(script.version);
    return record.size();
  });
  write.commit();
  return describe(script, bytes);
}

std::vector<ScriptInfo> Episodes::scripts() const {
  EpisodeReader reader(episodes_view(store_));
  std::vector<ScriptInfo> found;
  for (const ScriptVersion version : reader.versions()) {
    const BoundScript& script = reader.script(version);
    found.push_back(describe(script.memory.script(), script.bytes));
  }
  return found;
}

Consolidation Episodes::consolidate(const ConsolidateOptions& options) {
  return change(store_, options.preview, [&](EpisodeReader& reader, EpisodeWriter& writer) {
    return engine::episodes::consolidate(reader, writer, options);
  });
}

std::vector<EpisodeInfo> Episodes::list(const EpisodeQuery& query) const {
  require(query.interval.from <= query.interval.to, "the interval ends before it starts");
  EpisodeReader reader(episodes_view(store_));
  std::vector<EpisodeInfo> found;
  reader.episodes().for_each(query.interval, [&](const storage::Episode& episode, auto bytes) {
    // An episode ends where the next one may start.
    const auto [from, to] = episode.span;
    if (to == query.interval.from && episode.events.last.time < to && from < to) return;
    EpisodeInfo info = describe(episode, reader.script_of(episode).columns, bytes);
    if (!query.actor || info.actor == query.actor) found.push_back(std::move(info));
  });
  std::ranges::sort(found, {}, [&](const EpisodeInfo& info) {
    const bool by_surprise = query.order == EpisodeQuery::Order::surprise;
    return std::tuple{by_surprise ? -info.surprise : 0, info.span.from, info.id};
  });
  found.resize(std::min(found.size(), query.limit.value_or(found.size())));
  return found;
}

Reconstruction Episodes::reconstruct(EpisodeId id, const ReconstructOptions& options) const {
  EpisodeReader reader(episodes_view(store_));
  std::size_t bytes = 0;
  const storage::Episode episode = reader.episode(id, &bytes);
  BoundScript& script = reader.script_of(episode);
  const Columns& columns = script.columns;
  std::vector<Mem> assumed;
  assumed.reserve(options.assume.size());
  for (const auto& assumption : options.assume) assumed.push_back(as_mem(assumption, columns));

  Reconstruction result{describe(episode, columns, bytes), columns.layout()};
  for (const auto& believed :
       script.memory.reconstruct(episode, assumed, options.likeliest_course)) {
    RecalledStep step{believed.from, believed.to, believed.timed};
    for (std::size_t i = 0; i < columns.variables(); ++i) {
      const auto& [code, probability, source] = believed.variables[i];
      (i + 1 < columns.variables() ? step.goals.emplace_back() : step.symbol) = {
          columns.variable(i).label(code), probability, source};
    }
    result.steps.push_back(std::move(step));
  }
  return result;
}

Snapshot Episodes::mems() const {
  return engine::Access::snapshot(episodes_view(store_)->of(storage::TableId::mems));
}

void Episodes::pin(EpisodeId id, bool pinned) {
  change(store_, false, [&](EpisodeReader& reader, EpisodeWriter& writer) {
    storage::Episode episode = reader.episode(id);
    episode.pinned = pinned;
    writer.update(episode);
    return pinned;
  });
}

Forgetting Episodes::forget(const ForgetOptions& options) {
  return change(store_, options.preview, [&](EpisodeReader& reader, EpisodeWriter& writer) {
    return engine::episodes::forget(reader, writer, options);
  });
}

Watcher Episodes::watch(ScriptVersion script) const {
  EpisodeReader reader(episodes_view(store_));
  return make_watcher(reader.script(script), reader.source().zone);
}

}  // namespace stemdb
