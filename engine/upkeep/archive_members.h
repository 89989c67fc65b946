// The name of every member in an archive, listed once for both writing and reading. These names are
// part of the format.
#pragma once

#include <array>

#include "engine/upkeep/archive_lines.h"

namespace stemdb::engine::upkeep {

/// By the alternatives of Line.
inline constexpr std::array<std::string_view, std::variant_size_v<Line>> line_names{
    "stemdb_archive", "store", "property", "labels",  "field",   "node",
    "event",          "mem",   "script",   "episode", "dropped", "end"};

inline auto names_of(Kind /*type*/) { return kind_names(); }
constexpr auto names_of(Precision /*tag*/) { return std::array{"float64", "float32"}; }
constexpr auto names_of(Metric /*tag*/) { return std::array{"distance", "cosine"}; }
constexpr auto names_of(EpisodeLayout::Bound /*tag*/) {
  return std::array{"day", "gap", "channel"};
}
constexpr auto names_of(Recipe::Rule /*tag*/) { return std::array{"describe", "surprise"}; }

// Each calls member("name", x.name), and so on, for the whole of x.
// clang-format off
void members(Channel& x, auto& member) {
  member("name", x.name)("kind", x.kind)("dimensions", x.dimensions)("precision", x.precision)
        ("metric", x.metric)("scale", x.scale)("columns", x.columns)("separator", x.separator);
}
void members(Field& x, auto& member) {
  member("name", x.name)("channels", x.channels)("vigilance", x.vigilance)("weight", x.weight)
        ("alpha", x.alpha)("beta", x.beta);
}
void members(Schema& x, auto& member) {
  member("channels", x.channels)("fields", x.fields)("zone", x.zone)("time_scale", x.time_scale)
        ("time_columns", x.time_columns)("end_columns", x.end_columns);
}
void members(Interval& x, auto& member) { member("from", x.from)("to", x.to); }
void members(Event& x, auto& member) {
  member("id", x.id)("time", x.time)("end", x.end)("values", x.values)("nodes", x.nodes);
}

void members(StartLine& x, auto& member) { member("version", x.version); }
void members(StoreLine& x, auto& member) {
  member("schema", x.schema)("last_event", x.last_event)("last_mem", x.last_mem)
        ("last_script", x.last_script)("last_episode", x.last_episode);
}
void members(PropertyLine& x, auto& member) { member("key", x.key)("value", x.value); }
void members(LabelsLine& x, auto& member) {
  member("channel", x.channel)("first", x.first)("texts", x.texts);
}
void members(FieldLine& x, auto& member) { member("name", x.name)("scales", x.scales); }
void members(storage::NodeLabel& x, auto& member) {
  member("channel", x.channel)("code", x.code)("weight", x.weight);
}
void members(NodeLine& x, auto& member) {
  member("id", x.id)("events", x.node.events)("first", x.node.first)("last", x.node.last)
        ("bounds", x.node.bounds)("labels", x.node.labels);
}
void members(EventLine& x, auto& member) { members(x.event, member); }
void members(MemLine& x, auto& member) { members(x.event, member); }
void members(EndLine& x, auto& member) { member("checksum", x.checksum); }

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
  member("first", x.first)("last", x.last)("newest", x.newest)("count", x.count);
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
