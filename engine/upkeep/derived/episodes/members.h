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
  return std::array{"day", "gap", "channel", "goal"};
}
constexpr auto names_of(Enum<Reason::Kind> /*type*/) {
  return std::array{"silent",     "unknown",   "missing",    "overlong", "too_much",
                    "too_little", "too_often", "too_seldom", "untimely", "disorder"};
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
        ("timings", x.timings)("hours", x.hours).if_set("sequels", x.sequels);
}
void members(storage::Emission& x, auto& member) { member("share", x.share)("rate", x.rate); }
void members(storage::Timetable& x, auto& member) {
  member("actor", x.actor)("presence", x.occupancy)("leaving", x.hazard)("pull", x.start_lift)
        ("usual", x.start_share)("successors", x.successors)("signs", x.emissions);
}
void members(storage::Sample& x, auto& member) {
  member("amount", x.amount)("count", x.count).if_set("hour", x.hour);
}
void members(storage::Succession& x, auto& member) {
  member("symbol", x.symbol)("period", x.period)("count", x.count);
}
void members(storage::Habit& x, auto& member) {
  member("variable", x.variable)("code", x.code)("stays", x.stays)("first_stays", x.first_stays)
        ("totals", x.totals)("counts", x.counts)("presence", x.presence)("pause", x.pause)
        ("successors", x.successors)("lateness", x.lateness)("episodes", x.episodes)
        ("endings", x.endings);
}
void members(storage::Habits& x, auto& member) {
  member("actor", x.actor)("episodes", x.episodes)("silent_days", x.silent_days)
        ("habits", x.habits)("step_cost", x.step_cost)("disorder", x.disorder)
        ("untimeliness", x.untimeliness)("routine_share", x.routine_share)
        ("goals_by_clock", x.goals_by_clock)("absences", x.absences);
}
void members(storage::Script& x, auto& member) {
  member("version", x.version)("layout", x.layout)("span", x.span)("episodes", x.episodes)
        ("steps", x.steps)("jump", x.jump)("noise", x.noise)("alphabets", x.alphabets)
        ("routines", x.routines)("usual_timing", x.usual_timing)("timetables", x.timetables)
        .if_set("habits", x.habits);
}

void members(storage::Mem& x, auto& member) {
  member("variable", x.variable)("value", x.value)("first", x.first)("last", x.last)
        ("code", x.code)("from", x.from)("to", x.to)("whole", x.whole)("gain", x.gain)
        ("row", x.row);
}
void members(storage::Anchor& x, auto& member) { member("step", x.step)("time", x.time); }
void members(storage::Finding& x, auto& member) {
  member("kind", x.kind)("variable", x.variable)("code", x.code)("span", x.span)
        ("surprise", x.surprise)("amount", x.amount)("usual_low", x.usual_low)
        ("usual_high", x.usual_high);
}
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
        ("anchors", x.anchors).if_set("findings", x.findings).if_set("boldness", x.boldness)
        .if_set("trust", x.trust);
}
void members(DroppedLine& x, auto& member) {
  member("channel", x.channel)("code", x.group.subject.code)("actor", x.group.actor)
        ("events", x.group.events)("starts", x.group.starts)("ends", x.group.ends)
        ("shared", x.shared)("exact", x.group.exact);
}
// clang-format on

}  // namespace stemdb::engine::upkeep
