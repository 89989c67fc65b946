// Fields over places and angles, which have no edge.
#include <doctest/doctest.h>

#include <cmath>
#include <numbers>
#include <random>
#include <sstream>

#include "stemdb/nodes.h"
#include "stemdb/store.h"
#include "stemdb/upkeep.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

Schema sea(double size) {
  return Schema{}
      .add(Channel::geo("at"))
      .add(Channel{.name = "course", .kind = Kind::number, .scale = {180}, .period = {360}})
      .add(Field{.name = "place", .channels = {"at"}, .size = size})
      .add(Field{.name = "bearing", .channels = {"course"}, .vigilance = {0.97}});
}

/// Fuzzy ART over boxes of a latitude and an angle, by a plain search of every node.
struct PlainBoxes {
  NodeId learn(double north, double angle) {
    std::optional<std::size_t> winner;
    double best = 0;
    Box best_grown{{north, north}, {angle, angle}};
    for (std::size_t node = 0; node < boxes.size(); ++node) {
      const Box& box = boxes[node];
      const double turned =
          angle + 360 * std::round(((box[1].low + box[1].high) / 2 - angle) / 360);
      const Box grown{{std::min(box[0].low, north), std::max(box[0].high, north)},
                      {std::min(box[1].low, turned), std::max(box[1].high, turned)}};
      const double choice = (parts - size_of(grown)) / (0.001 + parts - size_of(box));
      if (1 - size_of(grown) / parts < vigilance || choice <= best) continue;
      std::tie(winner, best, best_grown) = std::tuple{node, choice, grown};
    }
    (winner ? boxes[*winner] : boxes.emplace_back()) = best_grown;
    return winner.value_or(boxes.size() - 1);
  }

  [[nodiscard]] double size_of(const Box& box) const {
    const double widest =
        std::cos(std::clamp(0.0, box[0].low, box[0].high) * std::numbers::pi / 180);
    return (box[0].high - box[0].low + (box[1].high - box[1].low) * widest) / degrees_in_scale;
  }

  double parts;
  double vigilance;
  double degrees_in_scale;
  std::vector<Box> boxes{};
};

TEST_CASE("places and angles get the nodes of a plain search, anywhere on the globe") {
  constexpr double metres_in_degree = 6'371'008.8 * std::numbers::pi / 180;
  for (std::uint64_t seed = 0; seed < (long_tests() ? 400 : 8); ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random{seed};
    const auto around = [&](double reach) {
      return reach * (static_cast<double>(random() >> 11) * 0x1p-52 - 1);
    };
    const GeoPoint centre =
        std::array<GeoPoint, 4>{{{-17, 180}, {89.9, 0}, {0, 0}, {60, 15}}}[seed % 4];
    const double size = std::array{2.0, 300.0, 200'000.0}[seed % 3];
    const double reach = 12 * size / metres_in_degree;
    PlainBoxes places{2, 0.9, 10 * size / metres_in_degree};
    PlainBoxes bearings{1, 0.97, 180};
    std::vector<Event> events;
    for (int i = 0; i < 1200; ++i) {
      const GeoPoint at{
          90 - std::abs(90 - centre.latitude - around(reach)),
          std::remainder(centre.longitude + around(seed % 4 == 1 ? 180 : reach), 360)};
      const double course = around(360);
      Event& event = events.emplace_back(Event{Time{}}.set("at", at).set("course", course));
      event.nodes = {{"place", places.learn(at.latitude, at.longitude)},
                     {"bearing", bearings.learn(0, course)}};
    }
    const Scratch scratch;
    Store store = Store::open(scratch / "s.stem", sea(size));
    store.append(events);
    CHECK(places.boxes.size() > 32);
    for (const Event& event : store.select()) {
      REQUIRE(event.nodes == events[event.id - 1].nodes);
      if (event.id % 40 != 0) continue;
      const auto holds = [&](const char* field, const Cue& cue) {
        return std::ranges::count(Nodes{store, field}.list(0, SIZE_MAX, cue), event.nodes.at(field),
                                  &Node::id) == 1;
      };
      REQUIRE(holds("place", Cue{}.near("at", event.geo("at"), 0)));
      REQUIRE(holds("bearing", Cue{}.near("course", event.number("course"))));
    }
    CHECK(check(scratch / "s.stem").faults.empty());
  }
}

TEST_CASE("a node spans the date line and north, and an archive keeps their settings") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem", sea(500).add(Channel::rotation("pose")));
  store.append(Event{Time{}}.set("at", GeoPoint{0, -179.999}).set("course", 359));
  store.append(Event{Time{}}.set("at", GeoPoint{0, 179.999}).set("course", 1));
  store.append(Event{Time{}}.set("at", GeoPoint{0, 179.98}).set("course", 90));
  const Nodes places{store, "place"};
  REQUIRE(places.size() == 2);
  const Range east = std::get<Box>(places.list()[0].extents.at("at"))[1];
  CHECK(east.low == doctest::Approx(179.999).epsilon(1e-9));
  CHECK(east.high == doctest::Approx(180.001).epsilon(1e-9));
  CHECK(places.recall(Cue{}.near("at", GeoPoint{0.1, -179.8}, 0))[0].node.id == 0);
  CHECK(places.list(0, 9, Cue{}.near("at", GeoPoint{0, -179.99}, 1100)).size() == 1);
  CHECK(places.list(0, 9, Cue{}.unless(Cue{}.near("at", GeoPoint{0, 180}, 0))).at(0).id == 1);
  CHECK(Nodes(store, "bearing").complete(Cue{}.within("course", 350, 0)).extents.at("course") ==
        Extent{Box{{359, 361}}});

  check_refused(ErrorCode::invalid_argument, "field 'bearing' learns from it",
                [&] { store.write().set_period("course", {}); });
  check_refused(ErrorCode::invalid_argument, "cannot have a period",
                [&] { store.write().set_period("pose", {360}); });
  check_refused(ErrorCode::invalid_argument, "a rotation", [&] {
    store.add_field({"turn", {"pose"}});
  });
  check_refused(ErrorCode::invalid_argument, "for geo channels",
                [&] { store.add_field({.name = "f", .channels = {"course"}, .size = 5}); });

  std::stringstream archive;
  write_archive(scratch / "s.stem", [&](std::string_view text) { archive << text; });
  restore(archive, scratch / "copy.stem");
  CHECK(Store::open(scratch / "copy.stem").schema() == store.schema());
}

}  // namespace
}  // namespace stemdb::testing
