// Recall of nodes, completion, and recall through the hierarchy.
#include <doctest/doctest.h>

#include <limits>

#include "stemdb/error.h"
#include "stemdb/nodes.h"
#include "stemdb/store.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;
using Ids = std::vector<NodeId>;

// Places: 0 and 1 at the door, 2 at the desk. Routines: 0 enter, 1 wait, 2 sign, 3 leave.
struct Hall {
  Hall() {
    see(8h, "enter", 0, "door");
    see(9h, "wait", 4, "door");
    see(24h + 9h, "wait", 8, "door");
    see(48h + 10h, "wait", 6, "door");
    see(18h, "sign", 30, "door");
    see(18h, "leave", 90, "desk");
  }

  static Schema schema() {
    return Schema{}
        .add(Channel::set("objects"))
        .add(Channel::symbol("activity"))
        .add(Channel::vector("position", 2, {100}))
        .add(Channel::symbol("landmark"))
        .add(Channel::symbol("camera"))
        .add(Field{"place", {"position", "landmark"}, {0.95}})
        .add(Field{"routine", {"objects", "activity", "place", "time_of_day"}, {0.3, 1, 1, 0.9}});
  }

  void see(Duration time, const char* activity, double x, const char* landmark) {
    store.append(Event{Time{time}}
                     .set("objects", Labels{"ann", std::to_string(store.size())})
                     .set("activity", activity)
                     .set("position", {x, 50})
                     .set("landmark", landmark));
  }

  [[nodiscard]] Ids recall(const char* field, const Cue& cue) const {
    Ids ids;
    for (const NodeHit& hit : Nodes(store, field).recall(cue)) ids.push_back(hit.node.id);
    return ids;
  }

  Scratch scratch;
  Store store = Store::open(scratch / "hall.stem", schema());
};

}  // namespace

TEST_CASE_FIXTURE(Hall, "nodes are recalled by ranges, parts, labels and limits") {
  const double infinity = std::numeric_limits<double>::infinity();
  const Cue near = Cue{}.near("position", {28, 50});
  CHECK(recall("place", near) == Ids{1, 0, 2});
  CHECK(recall("place", Cue{near}.skip(1).top(1)) == Ids{0});
  CHECK(recall("place", Cue{near}.top(0)).empty());
  CHECK(recall("place", Cue{near}.at_least(0.95)) == Ids{1});
  CHECK(recall("place", Cue{near}.vigilance("position", 0.89)) == Ids{1, 0});
  CHECK(recall("place", Cue{near}.scale("position", {2})) == Ids{1});
  CHECK(recall("place", Cue{near}.is("landmark", "desk")) == Ids{2, 1, 0});
  CHECK(recall("place", Cue{near}.is("landmark", "desk").weight("landmark", 0.01)) == Ids{1, 0, 2});
  CHECK(recall("place", Cue{}.inside("position", {Range{80, infinity}, {}})) == Ids{2, 1, 0});
  CHECK(recall("place", Cue{}.is_not("landmark", "door")) == Ids{2});
  CHECK(recall("place", Cue{}.is("landmark", "roof")).empty());
  CHECK(recall("routine", Cue{}.where(Cue{}.is("objects", "ann").is_not("objects", "0"))) ==
        Ids{1, 2, 3});
  CHECK(recall("routine", Cue{}.where(Cue{}.time_of_day(17h, 8h))) == Ids{0, 2, 3});

  const NodeHit hit = Nodes(store, "place").recall(Cue{near}.skip(1)).at(0);
  CHECK(hit.score == doctest::Approx((2 - 0.28) / (0.001 + 2 - 0.08)));
  CHECK(hit.matches.at(0).similarity == hit.score);
}

TEST_CASE_FIXTURE(Hall, "what usually happens here in the morning") {
  const Cue here = Cue{}.near("position", {5, 50}).time_of_day(6h, 12h);
  const auto hits = Nodes(store, "routine").recall(Cue{}.where(here));
  REQUIRE(hits.size() == 2);
  CHECK(hits[0].node.events == 3);
  CHECK(hits[0].node.extents == Extents{{"objects", WeightedLabels{{"ann"}}},
                                        {"activity", WeightedLabels{{"wait"}}},
                                        {"place", WeightedLabels{{"0"}}},
                                        {"time_of_day", ClockTerm{9h, 10h}}});
  CHECK(Nodes(store, "routine").list(0, 10, here).size() == 2);
  CHECK(recall("routine", Cue{}.is("landmark", "desk")) == Ids{3});
  CHECK(recall("routine", Cue{}.where(Cue{}.near("position", {50, 50}))).empty());
}

TEST_CASE_FIXTURE(Hall, "a coordinate completes to a landmark, and a landmark to a region") {
  const Nodes places(store, "place");
  CHECK(places.complete(Cue{}.near("position", {80, 40})).extents.at("landmark") ==
        Extent{WeightedLabels{{"desk"}}});
  const Completion door = places.complete(Cue{}.is("landmark", "door"));
  CHECK(door.nodes == Ids{0, 1});
  CHECK(door.events == 5);
  CHECK(door.extents.at("position") == Extent{Box{{0, 30}, {50, 50}}});
  CHECK(places.complete(Cue{}.near("position", {60, 50})).extents.at("landmark") ==
        Extent{WeightedLabels{{"desk", 0.5}, {"door", 0.5}}});
  CHECK(places.complete(Cue{}.is("landmark", "roof")).nodes.empty());

  see(2h, "sign", 30, "door");
  CHECK(Nodes(store, "routine").complete(Cue{}.is("activity", "sign")).extents.at("time_of_day") ==
        Extent{ClockTerm{18h, 2h}});
}

TEST_CASE_FIXTURE(Hall, "a lifted cue keeps every node that holds it, not only the winner") {
  store.append(Event{Time{}}.set("position", {4, 50}).set("landmark", "mat"));
  const Nodes places(store, "place");
  const Cue cue = Cue{}.near("position", {4, 50}).is("activity", "wait");
  REQUIRE(recall("place", Cue{cue}.without("activity").top(1)) == Ids{3});

  const auto hits = store.recall(places.lift(Cue{cue}.vigilance("position", 0.5)));
  REQUIRE(hits.size() == 5);
  CHECK(hits[2].score == 1);
  CHECK(hits[2].event.id == 2);
  CHECK(store.recall(places.lift(Cue{}.is("landmark", "roof"))).empty());
  CHECK(store.recall(places.lift(Cue{}.is("activity", "sign"))).size() == 1);
}

TEST_CASE("a node as wide as its scale is still activated by a cue inside it") {
  const Scratch scratch;
  Store store = Store::open(scratch / "s.stem",
                            Schema{}.add(Channel::number("x", {1})).add(Field{"f", {"x"}, {0}}));
  for (const double x : {0, 3}) store.append(Event{Time{}}.set("x", x));
  CHECK(Nodes(store, "f").complete(Cue{}.near("x", 1)).nodes == Ids{0});
  CHECK(Nodes(store, "f").complete(Cue{}.near("x", 1).at_least(0.1)).nodes.empty());
}

TEST_CASE_FIXTURE(Hall, "a cue that a field cannot answer is refused by name") {
  const auto refusal = [&](const char* field, const Cue& cue) -> std::string {
    try {
      (void)recall(field, cue);
    } catch (const Error& error) {
      return error.what();
    }
    return {};
  };
  const Cue door = Cue{}.is("landmark", "door");
  CHECK(refusal("plaec", door) == "there is no field 'plaec'; the fields are place, routine");
  CHECK(refusal("place", Cue{}.is("camera", "a")) ==
        "field 'place' does not learn from 'camera'; its channels are position, landmark");
  CHECK(refusal("place", Cue{door}.apart(1s)) ==
        "distinct and apart are for events, not for nodes");
  CHECK(refusal("place", Cue{}.near("position", {1, 2, 3})).find("position") != std::string::npos);
  CHECK(refusal("routine", Cue{door}.in_node("place", 0)).find("both") != std::string::npos);
}

}  // namespace stemdb::testing
