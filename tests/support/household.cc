#include "tests/support/household.h"

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <random>
#include <sstream>

#include "stemdb/episodes.h"
#include "stemdb/nodes.h"
#include "stemdb/upkeep.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

std::int64_t micros(Time time) { return time.time_since_epoch().count(); }

struct Text {
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(double number) const { return fmt::format("{}", number); }
  std::string operator()(bool bit) const { return bit ? "1" : "0"; }
  std::string operator()(GeoPoint at) const { return (*this)(Range{at.latitude, at.longitude}); }
  std::string operator()(Range range) const { return fmt::format("{}:{}", range.low, range.high); }
  std::string operator()(const WeightedLabel& label) const {
    return fmt::format("{}*{}", label.label, label.weight);
  }
  std::string operator()(Interval span) const {
    return fmt::format("{}..{}", micros(span.from), micros(span.to));
  }
  std::string operator()(ClockTerm span) const {
    return (*this)(Interval{Time{span.from}, Time{span.to}});
  }
  template <class T>
  std::string operator()(const std::vector<T>& items) const {
    std::string text = "[";
    for (const T& item : items) text += (*this)(item) + ",";
    return text + "]";
  }
  template <class Variant>
  std::string operator()(const std::map<std::string, Variant, std::less<>>& values) const {
    std::string text;
    for (const auto& [name, value] : values) text += " " + name + "=" + std::visit(*this, value);
    return text;
  }
};

std::string line_of(const Event& event) {
  std::string line =
      fmt::format("{} {}{}", micros(event.time),
                  event.end ? std::to_string(micros(*event.end)) : "-", Text{}(event.values));
  for (const auto& [field, node] : event.nodes) line += fmt::format(" {}#{}", field, node);
  return line + "\n";
}

std::string picture_of_episodes(const Episodes& episodes) {
  std::string text;
  for (const ScriptInfo& script : episodes.scripts()) {
    text += fmt::format("script {} {} {} {} {}\n", script.version, Text{}(script.span),
                        script.steps, script.symbols, script.states);
  }
  for (const EpisodeInfo& each : episodes.list()) {
    text += fmt::format("episode {} {} {} {} {} {} {} {} {} {} {}\n", each.id, each.script,
                        each.actor.value_or("-"), Text{}(each.span), each.events, each.steps,
                        each.mems, each.anchors, each.surprise, each.pinned, each.events_dropped);
  }
  for (const Event& mem : episodes.mems().select()) text += "mem " + line_of(mem);
  return text;
}

}  // namespace

Schema household_schema() {
  Schema schema;
  schema.add(Channel::symbol("person"))
      .add(Channel::symbol("activity"))
      .add(Channel::symbol("sensor"))
      .add(Channel::set("objects"))
      .add(Channel::number("power", {100}))
      .add(Channel::vector("position", 2, {10}))
      .add(Channel::embedding("sound", 3))
      .add(Channel::bits("doors", 3))
      .add(Channel::geo("location"))
      .add(Channel::text("note"))
      .add(Field{.name = "place", .channels = {"position", "objects"}, .vigilance = {0.97, 0}})
      .add(Field{.name = "habit", .channels = {"place", "person", "time_of_day"}});
  return schema;
}

EpisodeLayout household_layout() {
  return {.observed = "sensor", .goals = {"activity"}, .actor = "person"};
}

Time household_day(int day) { return Time{1'614'556'800s + day * 24h}; }

std::vector<Event> household_events(int first_day, int days) {
  constexpr std::array activities{"wash", "cook", "read", "sleep"};
  constexpr std::array sensors{"tap", "towel", "stove", "fridge", "lamp", "chair", "bed", "clock"};
  std::vector<Event> events;
  for (int day = first_day; day < first_day + days; ++day) {
    std::mt19937 random(day);
    for (int step = 0; step < 16; ++step) {
      const int sensor = step / 2;
      const auto noise = static_cast<double>(random() % 100) / 64;
      const Time time = household_day(day) + 7h + step * 50min + random() % 10 * 1min;
      Event& event = events.emplace_back(time, time + 5min);
      event.set("person", step % 2 == 0 ? "ann" : "bob")
          .set("activity", activities.at(sensor / 2))
          .set("sensor", random() % 12 == 0 ? "doorbell" : sensors.at(sensor))
          .set("power", noise / 3)
          .set("position", {sensor + noise, 2 * noise});
      if (step % 3 == 0)
        event.set("objects", {"cup", sensors.at(sensor)}).set("doors", Bits{true, false, true});
      if (step % 5 == 0)
        event.set("sound", {noise, 1, -2}).set("location", GeoPoint{50, 14 + noise});
      if (step % 7 == 0) event.set("note", fmt::format("day {}, \"step\" {} ✓", day, step));
    }
  }
  return events;
}

void make_household(const std::filesystem::path& path, int ticks) {
  Store store = Store::open(path, household_schema());
  const EventId visit =
      store.append(Event{household_day(-1)}.set("person", "guest").set("position", {90, 90})).id;
  store.append(household_events(0, 8));
  Episodes episodes{store};
  episodes.learn(household_layout(), {.max_states = 2});
  episodes.consolidate({.recipe = Recipe{.budget = 3, .tolerance = 10min}});
  episodes.consolidate(
      {.interval = {household_day(0), household_day(2) - 1s}, .drop_events = true});
  delete_events(store, {.ids = {visit}});
  Writer writer = store.write();
  for (int tick = 0; tick < ticks; ++tick) {
    writer.append(Event{household_day(9) + tick * 1s}.set("power", tick * 7 % 250));
  }
  writer.set_property("house", "number 7");
  writer.commit();
}

std::string picture_of(const Store& store) {
  std::string text;
  for (const ChannelInfo& channel : store.info().channels) {
    text +=
        fmt::format("channel {} {} {}\n", channel.name, Text{}(channel.scale), channel.auto_scale);
  }
  for (const auto& [key, value] : store.properties()) text += key + "=" + value + "\n";
  for (const Event& event : store.select()) {
    text += fmt::format("event {} {}", event.id, line_of(event));
  }
  for (const Field& field : store.schema().fields) {
    for (const Node& node : Nodes{store, field.name}.list()) {
      text += fmt::format("node {} {} {} {}{}\n", field.name, node.id, node.events,
                          Text{}(Interval{node.first, node.last}), Text{}(node.extents));
    }
  }
  return text + picture_of_episodes(Episodes{store});
}

std::string picture_of(const std::filesystem::path& path) {
  return picture_of(Store::open(path, Options{.read_only = true}));
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream{path, std::ios::binary}.rdbuf();
  return bytes.str();
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::filesystem::remove(path);
  std::ofstream{path, std::ios::binary} << bytes;
}

}  // namespace stemdb::testing
