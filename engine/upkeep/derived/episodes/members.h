// The names that the members of scripts, episodes and the tally have in an archive.
#pragma once

#include "engine/upkeep/archive/json.h"
#include "storage/derived/dropped_records.h"
#include "storage/derived/episode_records.h"

namespace stemdb::engine::upkeep {

/// A storage::DroppedGroup, with names for columns.
struct DroppedLine {
  std::optional<std::string> channel{};  ///< Or a field. Empty if `code` is an episode's id.
  storage::DroppedGroup group{};         ///< Without its columns and `shared`.
  std::map<std::string, std::vector<storage::LabelCode>> shared{};
};

constexpr auto names_of(Enum<EpisodeLayout::Bound> /*type*/) {
  return std::array{"day", "gap", "channel"};
}
constexpr auto names_of(Enum<Recipe::Rule> /*type*/) { return std::array{"describe", "surprise"}; }

// clang-format off
void members(EpisodeLayout& x, auto& member) {
  member("observed", x.observed)("goals", x.goals)("actor", x.actor)("instance", x.instance)
        ("bound", x.bound)("gap", x.gap)("bound_channel", x.bound_channel)("merge", x.merge);
}
void members(storage::Timing& x, auto& member) {
  member("mean", x.mean)("variance", x.variance)("log_mean", x.log_mean)
        ("log_variance", x.log_variance);
}
void members(storage::Successor& x, auto& member) {
  member("to", x.to)("probability", x.probability);
}
void members(storage::Routine& x, auto& member) {
  member("goals", x.goals)("symbols", x.symbols)("entry", x.automaton.entry)
        ("moves", x.automaton.moves)("finish", x.automaton.finish)
        ("emissions", x.automaton.emissions)("start", x.start)("successors", x.successors)
        ("timings", x.timings)("hours", x.hours);
}
void members(storage::Emission& x, auto& member) { member("share", x.share)("rate", x.rate); }
void members(storage::Timetable& x, auto& member) {
  member("actor", x.actor)("presence", x.occupancy)("leaving", x.hazard)("pull", x.start_lift)
        ("usual", x.start_share)("successors", x.successors)("signs", x.emissions);
}
void members(storage::Script& x, auto& member) {
  member("version", x.version)("layout", x.layout)("span", x.span)("episodes", x.episodes)
        ("steps", x.steps)("jump", x.jump)("noise", x.noise)("alphabets", x.alphabets)
        ("routines", x.routines)("usual_timing", x.usual_timing)("timetables", x.timetables);
}

void members(storage::Mem& x, auto& member) {
  member("variable", x.variable)("value", x.value)("first", x.first)("last", x.last)
        ("code", x.code)("from", x.from)("to", x.to)("whole", x.whole)("gain", x.gain)
        ("row", x.row);
}
void members(storage::Anchor& x, auto& member) { member("step", x.step)("time", x.time); }
void members(storage::EventPosition& x, auto& member) { member("time", x.time)("id", x.id); }
void members(storage::Provenance& x, auto& member) {
  member("first", x.first)("last", x.last)("newest", x.newest)("count", x.count)
        .if_set("altered", x.altered);
}
void members(Recipe& x, auto& member) {
  member("rule", x.rule)("budget", x.budget)("exact", x.exact)("min_loss", x.min_loss)
        ("tolerance", x.tolerance);
}
void members(storage::Episode& x, auto& member) {
  member("id", x.id)("script", x.script)("actor", x.actor)("span", x.span)("steps", x.steps)
        ("events", x.events)("recipe", x.recipe)("surprise", x.surprise)("forgotten", x.forgotten)
        ("by_clock", x.by_clock)("guessed_goals", x.guessed_goals)("exact", x.exact)
        ("pinned", x.pinned)("events_dropped", x.events_dropped)("mems", x.mems)
        ("anchors", x.anchors);
}
void members(DroppedLine& x, auto& member) {
  member("channel", x.channel)("code", x.group.subject.code)("actor", x.group.actor)
        ("events", x.group.events)("starts", x.group.starts)("ends", x.group.ends)
        ("shared", x.shared)("exact", x.group.exact);
}
// clang-format on

}  // namespace stemdb::engine::upkeep
