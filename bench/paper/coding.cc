// Schemas, batches and cues for the two codings of the lobby.
#include "bench/paper/coding.h"

#include <algorithm>
#include <map>
#include <random>

namespace stemdb::paper {
namespace {

constexpr int cell_pixels = 12;
constexpr int bits_per_person = 5;
constexpr double vigilance = 0.99;
constexpr std::array<unsigned, 10> seven_segment_digits{0x3F, 0x06, 0x5B, 0x4F, 0x66,
                                                        0x6D, 0x7D, 0x07, 0x7F, 0x6F};

template <std::size_t Count>
Bits bits_of(const std::bitset<Count>& set) {
  Bits bits(Count);
  for (std::size_t bit = 0; bit < Count; ++bit) bits[bit] = set[bit];
  return bits;
}

template <std::size_t Count>
void add_bits(BatchColumn& column, const std::bitset<Count>& set) {
  for (std::size_t bit = 0; bit < Count; ++bit) column.numbers.push_back(set[bit] ? 1 : 0);
}

void add_label(BatchColumn& column, const std::string& label) {
  const auto code = std::ranges::find(column.labels, label) - column.labels.begin();
  if (code == std::ssize(column.labels)) column.labels.push_back(label);
  column.codes.push_back(code);
}

double cell_of(int pixel, int pixels) {
  const int corner = pixel - pixel % cell_pixels;
  return static_cast<double>(corner) / pixels;
}

std::string person_label(int person) { return "p" + std::to_string(person); }
std::string landmark_label(const Sighting& sighting) {
  return "zone" + std::to_string(sighting.landmark());
}

Field place_field(const std::string& coordinate_channel) {
  return {.name = "place",
          .channels = {coordinate_channel, "landmark"},
          .vigilance = {vigilance},
          .weight = {0.5}};
}

}  // namespace

std::vector<Pattern> paper_patterns(std::span<const Sighting> sightings) {
  std::mt19937_64 random(2017);
  std::map<std::string, std::bitset<49>> icons;
  std::vector<Pattern> patterns;
  for (const Sighting& sighting : sightings) {
    Pattern& pattern = patterns.emplace_back();
    for (const int person : sighting.people) {
      for (int copy = 0; copy < bits_per_person; ++copy) {
        pattern.object.set(person * bits_per_person + copy);
      }
    }
    std::bitset<49>& icon = icons[sighting.activity];
    while (icon.count() < 20) icon.set(random() % icon.size());
    pattern.activity = icon;
    const auto midnight = std::chrono::floor<std::chrono::days>(sighting.time);
    pattern.second = std::chrono::duration<double>(sighting.time - midnight).count() / 86'400;
    pattern.coordinate = {cell_of(sighting.x, frame_width), cell_of(sighting.y, frame_height)};
    pattern.landmark = seven_segment_digits.at(sighting.landmark());
  }
  return patterns;
}

Schema paper_schema() {
  return Schema{}
      .add(Channel::bits("object", 45))
      .add(Channel::bits("activity", 49))
      .add(Channel::number("second", {1}))
      .add(Channel::vector("coordinate", 2, {1}))
      .add(Channel::bits("landmark", 7))
      .add(place_field("coordinate"));
}

Schema product_schema() {
  return Schema{}
      .add(Channel::set("objects"))
      .add(Channel::symbol("activity"))
      .add(Channel::vector("position", 2, {frame_width, frame_height}))
      .add(Channel::symbol("landmark"))
      .add(place_field("position"));
}

Field paper_event_field() {
  return {"event", {"object", "activity", "second", "place"}, {vigilance}};
}

Field product_event_field() {
  return {"event", {"objects", "activity", "time", "place"}, {vigilance}};
}

Batch paper_batch(std::span<const Sighting> sightings, std::span<const Pattern> patterns) {
  Batch batch{.columns = {{"object"}, {"activity"}, {"second"}, {"coordinate"}, {"landmark"}}};
  for (const Sighting& sighting : sightings) batch.times.push_back(sighting.time);
  for (const Pattern& pattern : patterns) {
    add_bits(batch.columns[object], pattern.object);
    add_bits(batch.columns[activity], pattern.activity);
    batch.columns[moment].numbers.push_back(pattern.second);
    for (const double part : pattern.coordinate) batch.columns[coordinate].numbers.push_back(part);
    add_bits(batch.columns[landmark], pattern.landmark);
  }
  return batch;
}

Batch product_batch(std::span<const Sighting> sightings) {
  Batch batch{.columns = {{"objects"}, {"activity"}, {"position"}, {"landmark"}}};
  for (const Sighting& sighting : sightings) {
    batch.times.push_back(sighting.time);
    batch.columns[0].sizes.push_back(sighting.people.size());
    for (const int person : sighting.people) add_label(batch.columns[0], person_label(person));
    add_label(batch.columns[1], sighting.activity);
    batch.columns[2].numbers.push_back(sighting.x);
    batch.columns[2].numbers.push_back(sighting.y);
    add_label(batch.columns[3], landmark_label(sighting));
  }
  return batch;
}

Cue paper_cue(const Pattern& pattern, Kept kept) {
  Cue cue;
  if (kept[object]) cue.bits("object", bits_of(pattern.object));
  if (kept[activity]) cue.bits("activity", bits_of(pattern.activity));
  if (kept[moment]) cue.near("second", pattern.second);
  if (kept[coordinate]) cue.near("coordinate", {pattern.coordinate[0], pattern.coordinate[1]});
  if (kept[landmark]) cue.bits("landmark", bits_of(pattern.landmark));
  return cue.top(1);
}

Cue product_cue(const Sighting& sighting, Kept kept) {
  Cue cue;
  if (kept[object]) {
    for (const int person : sighting.people) cue.is("objects", person_label(person));
  }
  if (kept[activity]) cue.is("activity", sighting.activity);
  if (kept[moment]) cue.at(sighting.time);
  if (kept[coordinate]) cue.near("position", {1.0 * sighting.x, 1.0 * sighting.y});
  if (kept[landmark]) cue.is("landmark", landmark_label(sighting));
  return cue.top(1);
}

}  // namespace stemdb::paper
