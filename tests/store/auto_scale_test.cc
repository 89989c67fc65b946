// An automatic scale is a function of the stored events alone, and a stated one overrides it.
#include <algorithm>
#include <random>

#include "engine/read/access.h"
#include "engine/read/view.h"
#include "stemdb/episodes.h"
#include "stemdb/nodes.h"
#include "stemdb/upkeep.h"
#include "tests/support/household.h"
#include "tests/support/reference.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

struct Unscaled {
  [[nodiscard]] Store open(std::string_view name) const {
    return Store::open(scratch / name,
                       Schema{}.add(Channel::number("x")).add(Channel::symbol("who")));
  }
  static double scale_of(const Store& store) { return store.info().channels.at(3).scale.at(0); }
  static void state(Store& store, Vector scale) {
    Writer writer = store.write();
    writer.set_scale("x", std::move(scale));
    writer.commit();
  }
  static std::vector<Event> spread_over_100(std::size_t count) {
    std::mt19937 random{7};
    std::vector<Event> events;
    while (events.size() < count) {
      events.push_back(
          Event{Time{1s * events.size()}}.set("x", random() % 10'000 / 100.0).set("who", "ann"));
    }
    return events;
  }

  Scratch scratch;
  Store store = open("s.stem");
};

TEST_CASE_FIXTURE(Unscaled, "the scale is the same for any order and batching of the events") {
  std::vector<Event> events = spread_over_100(700);
  store.append(events);
  std::ranges::reverse(events);
  Store singly = open("singly.stem");
  for (const Event& event : events) singly.append(event);
  CHECK(scale_of(singly) == scale_of(store));
  CHECK(scale_of(store) == reference_scales(store.schema(), events).at("x"));
  CHECK(scale_of(store) == doctest::Approx(100).epsilon(0.05));
}

TEST_CASE_FIXTURE(Unscaled, "a few strays barely change the scale") {
  for (const std::size_t count : {40, 400, 40'000}) {
    Store own = open(std::to_string(count));
    own.append(spread_over_100(count));
    const double before = scale_of(own);
    for (const double stray : {-9999.0, 400.0, 1e30}) own.append(Event{Time{}}.set("x", stray));
    CHECK(scale_of(own) == doctest::Approx(before).epsilon(count < 100 ? 0.2 : 0.02));
  }
}

TEST_CASE_FIXTURE(Unscaled, "a code for no value is a stray among few values, or when repeated") {
  using Repeated = std::vector<std::pair<double, int>>;
  int made = 0;
  for (const auto& [values, scale] :
       {std::pair{Repeated{{20, 194}, {21, 6}, {-9999, 1}}, 1.0},
        std::pair{Repeated{{50, 40}, {50.5, 40}, {0, 30}}, 0.5},
        std::pair{Repeated{{3, 1}, {1, 1}, {9.97e36, 1}}, 2.0},
        std::pair{Repeated{{3, 1}, {2, 1}, {1, 1}, {-9999, 1}, {3.4e38, 1}}, 2.0}}) {
    Store own = open(std::to_string(++made));
    std::vector<Event> events;
    for (const auto& [value, count] : values) {
      for (int i = 0; i < count; ++i)
        events.push_back(Event{Time{1s * events.size()}}.set("x", value));
    }
    own.append(events);
    CHECK(scale_of(own) == doctest::Approx(scale).epsilon(0.1));
  }
}

TEST_CASE_FIXTURE(Unscaled, "an equal value comes first, however wide the scale") {
  for (const double x : {3.0, 1.0, 1e37, 2e37, 3e37, 4e37}) store.append(Event{now()}.set("x", x));
  CHECK(store.recall(Cue{}.near("x", 3)).at(0).event.id == 1);
}

TEST_CASE_FIXTURE(Unscaled, "a field does not begin on values that give no scale") {
  store.append(std::vector{Event{Time{}}.set("x", 50), Event{Time{1s}}.set("x", 50)});
  check_refused(ErrorCode::invalid_argument, "that differ", [&] { store.add_field({"f", {"x"}}); });
}

TEST_CASE_FIXTURE(Unscaled, "a value that is deleted or dropped leaves the scale and the file") {
  const double secret = 34.56789012345;
  store.append(std::vector{Event{Time{}}.set("x", 1), Event{Time{}}.set("x", 5),
                           Event{Time{}}.set("x", secret).set("who", "eve")});
  CHECK(scale_of(store) == secret - 1);
  SUBCASE("deleted") { delete_events(store, {.ids = {3}}); }
  SUBCASE("dropped") {
    Episodes{store}.learn({.observed = "who"});
    Episodes{store}.consolidate({.drop_events = true});
  }
  CHECK(scale_of(store) == 4);
  backup(scratch / "s.stem", scratch / "copy.stem");
  // The copy has sampled the events that are left, afresh.
  const auto sample_of = [](const Store& each) {
    return engine::Access::view(each)
        ->source()
        .shelf({storage::ShelfKind::scale_samples})
        .ref(0)
        .checksum;
  };
  CHECK(sample_of(store) != 0);
  CHECK(sample_of(store) == sample_of(Store::open(scratch / "copy.stem")));
}

TEST_CASE_FIXTURE(Unscaled, "a stated scale ends at 0, and freeing it counts every event again") {
  store.append(Event{Time{}}.set("x", 2));
  state(store, {4});
  store.append(Event{Time{}}.set("x", 10));
  CHECK(scores_of(store.recall(Cue{}.near("x", 4))) == std::vector<Scored>{{1, 0.5}});
  state(store, {});
  CHECK(scores_of(store.recall(Cue{}.near("x", 4))) ==
        std::vector<Scored>{{1, 0.8}, {2, 1 / 1.75}});
  CHECK(scores_of(store.recall(Cue{}.near("x", 4).scale("x", {4}))) ==
        std::vector<Scored>{{1, 0.5}});

  Writer writer = store.write();
  writer.set_scale("time", {60});
  writer.commit();
  CHECK(store.recall(Cue{}.at(Time{3min}))[0].score == 0.25);
}

TEST_CASE_FIXTURE(Unscaled, "a field keeps the scale that it began with") {
  const auto field_scale = [&](const char* field) {
    return Nodes{store, field}.recall(Cue{}.near("x", 0)).at(0).matches.at(0).scale;
  };
  state(store, {50});
  store.add_field({"stated", {"x"}});
  check_refused(ErrorCode::invalid_argument, "needs a scale", [&] { state(store, {}); });
  store.append(std::vector{Event{Time{}}.set("x", 0), Event{Time{}}.set("x", 20)});
  state(store, {});
  store.add_field({"automatic", {"x"}});
  store.append(Event{Time{}}.set("x", 90));
  CHECK(scale_of(store) == 90);
  CHECK(field_scale("stated") == Vector{50});
  CHECK(field_scale("automatic") == Vector{20});
}

}  // namespace
}  // namespace stemdb::testing
