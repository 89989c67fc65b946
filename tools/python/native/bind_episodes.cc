#include "stemdb/episodes.h"
#include "tools/python/native/bindings.h"

namespace stemdb::python {

STEMDB_ENUM(EpisodeLayout::Bound, "bound", "day", "gap", "channel", "goal");
STEMDB_ENUM(Reason::Kind, "kind", "silent", "unknown", "missing", "overlong", "too_much",
            "too_little", "too_often", "too_seldom", "untimely", "disorder");
STEMDB_ENUM(Recipe::Rule, "rule", "describe", "surprise");
STEMDB_ENUM(EpisodeQuery::Order, "by", "time", "surprise");
STEMDB_ENUM(Recalled::Source, "source", "inferred", "remembered", "guessed", "assumed");

STEMDB_RECORD(EpisodeLayout, "Layout", observed, goals, actor, instance, bound, gap, bound_channel,
              merge);
STEMDB_RECORD(Recipe, "Recipe", rule, budget, exact, min_loss, tolerance);
STEMDB_RECORD(ScriptInfo, "Script", version, layout, span, episodes, steps, symbols, goal_paths,
              states, clock, bytes);
STEMDB_RECORD(Consolidation::Drop, "Drop", events, event_bytes, episode_bytes, episodes,
              exact_episodes, time_recalled, lost_channels);
STEMDB_RECORD(Consolidation, "Consolidation", script, added, replaced, unchanged, sealed,
              unfinished, mems, drop);
STEMDB_RECORD(Reason, "Reason", kind, channel, label, span, surprise, text);
STEMDB_RECORD(EpisodeInfo, "Episode", id, script, actor, span, events, steps, mems, anchors,
              forgotten, surprise, exact, by_clock, guessed_goals, pinned, events_dropped, bytes,
              reasons, first_event, last_event);
STEMDB_RECORD(Recalled, "Recalled", label, probability, source);
STEMDB_RECORD(Reconstruction, "Reconstruction", episode, layout, steps);
STEMDB_RECORD(Forgetting::Loss, "Loss", episode, channel, label, span, retention, last_record);
STEMDB_RECORD(Forgetting, "Forgetting", forgotten, kept, anchors, reasons);
STEMDB_RECORD(Outlook::Goal, "GoalBelief", goal, began);
STEMDB_RECORD(Outlook, "Outlook", time, actor, symbol, new_episode, goals, next, surprise,
              belief_shift, uncertainty, boundary, next_time, since, overdue, alarm, reason);

// `from` is a keyword in Python.
template <>
struct Conversion<RecalledStep> {
  static constexpr const char* python_name = "Step";
  static py::object to(const RecalledStep& step) {
    return package_class(python_name)(step.from, step.to, step.timed, step.goals, step.symbol);
  }
};

namespace {

py::object learn(const Store& store, const EpisodeLayout& layout, py::handle during,
                 std::size_t max_states, bool clock, std::uint64_t seed) {
  const LearnOptions options{interval_from(during, store.schema()), max_states, clock, seed};
  return answer(store.schema(), [&] { return Episodes{store}.learn(layout, options); });
}

Consolidation consolidate(const Store& store, ScriptVersion script, py::handle during,
                          const std::optional<Recipe>& recipe, bool redo, bool drop_events,
                          bool preview) {
  const ConsolidateOptions options{.script = script,
                                   .interval = interval_from(during, store.schema()),
                                   .recipe = recipe,
                                   .redo = redo,
                                   .drop_events = drop_events,
                                   .preview = preview};
  return without_gil([&] { return Episodes{store}.consolidate(options); });
}

py::object list(const Store& store, py::handle during, const std::optional<std::string>& actor,
                py::handle order, std::optional<std::size_t> limit) {
  EpisodeQuery query{
      .interval = interval_from(during, store.schema()), .actor = actor, .limit = limit};
  Conversion<EpisodeQuery::Order>::from(order, query.order);
  return answer(store.schema(), [&] { return Episodes{store}.list(query); });
}

using Assumptions = std::vector<std::tuple<std::string, std::string, py::object>>;

py::object reconstruct(const Store& store, EpisodeId id, const Assumptions& assume,
                       bool likeliest_course) {
  ReconstructOptions options{.likeliest_course = likeliest_course};
  for (const auto& [channel, label, during] : assume) {
    options.assume.push_back({channel, label, interval_from(during, store.schema())});
  }
  return answer(store.schema(), [&] { return Episodes{store}.reconstruct(id, options); });
}

py::object forget(const Store& store, py::handle at, Duration scale, double threshold,
                  bool preview) {
  const ForgetOptions options{time_from(at, store.schema()), scale, threshold, preview};
  return answer(store.schema(), [&] { return Episodes{store}.forget(options); });
}

struct Watch {
  Watcher watcher;
  Schema schema;
};

py::object observe(Watch& watch, const py::dict& values) {
  const Event event = event_from(values, watch.schema);
  return answer(watch.schema, [&] { return watch.watcher.observe(event); });
}

py::object advance(Watch& watch, py::handle time) {
  const Time until = time_from(time, watch.schema);
  return answer(watch.schema, [&] { return watch.watcher.advance(until); });
}

}  // namespace

void bind_episodes(py::module_& module) {
  py::class_<Watch>(module, "Watcher").def("observe", observe).def("advance", advance);
  module.def("learn", learn)
      .def("consolidate", consolidate)
      .def("list_episodes", list)
      .def("reconstruct", reconstruct)
      .def("forget", forget)
      .def("scripts",
           [](const Store& store) {
             return answer(store.schema(), [&] { return Episodes{store}.scripts(); });
           })
      .def(
          "mems", [](const Store& store) { return Episodes{store}.mems(); }, WithoutGil{})
      .def(
          "pin",
          [](const Store& store, EpisodeId id, bool pinned) { Episodes{store}.pin(id, pinned); },
          WithoutGil{})
      .def(
          "watch",
          [](const Store& store, ScriptVersion script, Duration false_alarms) {
            return Watch{Episodes{store}.watch(script, false_alarms), store.schema()};
          },
          WithoutGil{});
}

}  // namespace stemdb::python
