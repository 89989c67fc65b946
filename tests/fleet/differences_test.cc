// Stores that differ, and questions that a fleet refuses.
#include "stemdb/fleet.h"
#include "tests/support/refusal.h"

namespace stemdb::testing {
namespace {

Fleet::Member member_with(const std::string& name, const Schema& schema, const Event& event) {
  Store store = Store::in_memory(schema);
  store.append(event);
  return {name, std::make_shared<Store>(store)};
}

Fleet::Member depth_member(const std::string& name, std::vector<double> scale, double depth) {
  return member_with(name, Schema{}.add(Channel::number("depth", std::move(scale))),
                     Event{}.set("depth", depth));
}

void check_fleet_refuses(const Fleet& fleet, const Cue& cue, const std::string& message) {
  check_refused(ErrorCode::invalid_argument, message, [&] { return fleet.recall(cue); });
}

TEST_CASE("a scale that one store states holds for all, and two that differ need the cue's") {
  const Cue cue = Cue{}.near("depth", 0);
  const auto hits = Fleet{{depth_member("a", {}, 5), depth_member("b", {10}, 8)}}.recall(cue);
  REQUIRE(hits.size() == 2);
  CHECK(hits[0].store == "a");
  CHECK(hits[0].score == 0.5);

  const Fleet differing{{depth_member("a", {20}, 5), depth_member("b", {10}, 8)}};
  check_fleet_refuses(differing, cue, "a and b state different scales for 'depth'");
  CHECK(differing.recall(Cue{cue}.scale("depth", {10})).at(0).score == 0.5);
  CHECK(differing.recall(Cue{}.where(Cue{}.within("depth", 6, 9))).at(0).store == "b");
}

TEST_CASE("a channel of two kinds fails only the questions that need it") {
  const Fleet fleet{
      {depth_member("a", {}, 5),
       member_with("b", Schema{}.add(Channel::symbol("depth")).add(Channel::symbol("who")),
                   Event{}.set("depth", "unknown").set("who", "ann"))}};
  const std::string dispute = "'depth' is a number channel in a, but a symbol channel in b";
  check_fleet_refuses(fleet, Cue{}.near("depth", 5).channels({}), dispute);
  check_fleet_refuses(fleet, Cue{}.is("who", "ann"), "--channels");
  check_refused(ErrorCode::invalid_argument, dispute,
                [&] { return fleet.count({.of = {"depth"}}); });
  CHECK(fleet.recall(Cue{}.is("who", "ann").channels({"who"})).at(0).store == "b");
  CHECK(fleet.count({.by = {"who"}}).size() == 2);
}

TEST_CASE("stores in different zones need the fleet's") {
  const auto in_zone = [](const std::string& zone) {
    return member_with(zone, {.zone = zone}, Event{});
  };
  const std::vector members{in_zone("Asia/Tokyo"), in_zone("Europe/Paris")};
  check_refused(ErrorCode::invalid_argument, "--zone", [&] { return Fleet{members}; });
  const auto nine = std::chrono::hours{9};
  const Cue at_nine = Cue{}.where(Cue{}.time_of_day(nine, nine));
  CHECK(Fleet{members, {.zone = "Asia/Tokyo"}}.recall(at_nine).size() == 2);
  CHECK(Fleet{members, {.zone = "UTC"}}.recall(at_nine).empty());
  check_refused(ErrorCode::invalid_argument, "simulated time and dates", [&] {
    return Fleet{{members[0], in_zone(std::string{simulated_zone})}, {.zone = "UTC"}};
  });
  const Fleet::Member unused{"new", std::make_shared<Store>(Store::in_memory())};
  CHECK(Fleet{{unused, members[0]}}.schema().zone == "Asia/Tokyo");
}

TEST_CASE("what has no meaning across stores is refused by name") {
  const Schema schema =
      Schema{}.add(Channel::set("tags")).add(Channel::text("note")).add(Field{"kind", {"tags"}});
  const Event event = Event{}.set("tags", {"hay"}).set("note", "fed the goats");
  const Fleet fleet{{depth_member("a", {}, 5), member_with("b", schema, event)}};
  const Cue hay = Cue{}.is("tags", "hay");
  CHECK(fleet.recall(hay).at(0).event.nodes.at("kind") == 0);
  check_fleet_refuses(fleet, Cue{}.id(1, 1), "_id");
  check_fleet_refuses(fleet, Cue{}.in_node("kind", 0), "the field 'kind'");
  check_fleet_refuses(fleet, Cue{}.words("note", "goat").context(1), "context");
  check_refused(ErrorCode::not_found, "_store takes no term",
                [&] { return fleet.recall(Cue{}.is("_store", "a")); });
  check_fleet_refuses(fleet, Cue{}, "no term and no filter");
  check_refused(ErrorCode::invalid_argument, "count twice", [&] {
    return Fleet{{fleet.members()[0], {"c", fleet.members()[0].reader}}};
  });
  check_refused(ErrorCode::invalid_argument, "the field 'kind'",
                [&] { return fleet.count({.by = {"kind"}}); });
  for (const auto& refused :
       std::vector<std::pair<Cue, std::string>>{{Cue{hay}.apart({}), "apart"},
                                                {Cue{hay}.latest("tags"), "latest"},
                                                {Cue{hay}.distinct("tags"), "distinct"}}) {
    check_refused(ErrorCode::invalid_argument, refused.second,
                  [&] { return fleet.survey(refused.first); });
  }
  const Survey of_one_word = fleet.survey(Cue{}.words("note", "goat"));
  check_refused(ErrorCode::invalid_argument, "not the one surveyed",
                [&] { return fleet.recall(Cue{}.words("note", "fed goats"), of_one_word); });
  check_refused(ErrorCode::invalid_argument, "two stores named 'a'", [&] {
    return Fleet{{fleet.members()[0], fleet.members()[0]}};
  });
}

TEST_CASE("a fleet sees later commits, and keeps a store's scope") {
  Store store = Store::in_memory(Schema{}.add(Channel::symbol("user")));
  const Fleet fleet{{{"ann", std::make_shared<Store>(store.scoped({{"user", "ann"}}))}}};
  store.add_channel(Channel::symbol("pet"));
  for (const char* user : {"ann", "bob"}) store.append(Event{}.set("user", user).set("pet", "cat"));
  CHECK(fleet.size() == 1);
  CHECK(fleet.recall(Cue{}.is("pet", "cat")).size() == 1);
  CHECK(fleet.count().at(0).events == 1);
}

}  // namespace
}  // namespace stemdb::testing
