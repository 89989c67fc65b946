// The public class: opens a commit or a write, delegates, and turns codes into labels.
#include "stemdb/episodes.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "engine/episodes/habits/wording.h"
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

std::vector<Reason> reasons_of(const storage::Episode& episode, const Columns& columns,
                               query::LocalClock& clock) {
  std::vector<Reason> reasons;
  for (const storage::Finding& finding : episode.findings) {
    const LabelColumn& column = columns.variable(finding.variable);
    const std::string& name = columns.name(finding.variable);
    const auto label = column.label(finding.code);
    if (!label && finding.code != no_label) continue;  // It has been erased.
    const auto spoken = label && column.is_field() ? name + ' ' + *label : label;
    reasons.push_back({finding.kind, name, label, finding.span, finding.surprise,
                       put_in_words(finding, spoken, clock)});
  }
  return reasons;
}

EpisodeInfo describe(const storage::Episode& episode, const Columns& columns, std::size_t bytes,
                     query::LocalClock& clock) {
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
          .bytes = bytes,
          .reasons = reasons_of(episode, columns, clock),
          .first_event = episode.events.first.id,
          .last_event = episode.events.last.id};
}

// Refuses a layout or an interval from which nothing, or nothing of use, could be learned.
std::vector<Trace> traces_to_learn(EpisodeReader& reader, const EpisodeLayout& layout,
                                   Interval interval) {
  std::uint64_t dropped = 0;
  auto traces = read_traces(reader, Columns(reader.source(), layout), interval, &dropped);
  const auto has_events = [&] { return !std::ranges::all_of(traces, &Trace::is_silent); };
  require(has_events() || dropped == 0,
          "the episodes in the interval have had their events dropped, and a script needs events");
  require(has_events(), "no episode with '{}' starts in the interval", layout.observed);
  if (layout.goals.empty()) return traces;
  std::erase_if(traces,
                [](const Trace& trace) { return !trace.has_goals() && !trace.is_silent(); });
  require(has_events(), "no episode in the interval has a goal: learn without goals");
  const auto observes = [](const Trace& trace) {
    for (std::size_t step = 0; step < trace.steps(); ++step) {
      if (trace.starts_symbol(step)) return true;
    }
    return false;
  };
  require(std::ranges::any_of(traces, observes), "no episode has both a goal and '{}'{}",
          layout.observed,
          layout.actor.empty()
              ? ""
              : fmt::format(": both need the same '{}', or learn without an actor", layout.actor));
  return traces;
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
  auto traces = traces_to_learn(reader, layout, options.interval);
  query::LocalClock clock(view->source().zone);
  const bool by_clock = options.clock && layout.bound == EpisodeLayout::Bound::day;
  Script script = learn_script(layout, std::move(traces), options, by_clock ? &clock : nullptr);

  Writer write = store_.write();
  const std::size_t bytes = engine::Access::transaction(write).change([&](engine::Draft& draft) {
    if (draft.catalog().alterations != view->catalog().alterations)
      throw Error(ErrorCode::busy,
                  "the store was altered while the script was learned; learn again");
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
  query::LocalClock clock(reader.source().zone);
  std::vector<EpisodeInfo> found;
  reader.episodes().for_each(query.interval, [&](const storage::Episode& episode, auto bytes) {
    // An episode ends where the next one may start.
    const auto [from, to] = episode.span;
    if (to == query.interval.from && episode.events.last.time < to && from < to) return;
    EpisodeInfo info = describe(episode, reader.script_of(episode).columns, bytes, clock);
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

  query::LocalClock clock(reader.source().zone);
  Reconstruction result{describe(episode, columns, bytes, clock), columns.layout()};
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

Watcher Episodes::watch(ScriptVersion script, Duration false_alarms) const {
  require(false_alarms > Duration{}, "the time between false alarms must be above 0");
  EpisodeReader reader(episodes_view(store_));
  return make_watcher(with_habits(reader, script), reader.source().zone, false_alarms);
}

}  // namespace stemdb
