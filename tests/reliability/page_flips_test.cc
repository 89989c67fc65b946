// Flips aimed at the structure of LMDB's pages, met by the library with no signal handler.
#include <fmt/core.h>

#include <random>

#include "stemdb/nodes.h"
#include "tests/reliability/soundness.h"
#include "tests/support/reference.h"

namespace stemdb::testing {
namespace {

template <class Number>
Number number_at(const std::string& bytes, std::size_t at) {
  Number value = 0;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value, at);
  return value;
}

// The bytes of the file's two headers, and of every page header, node offset, node header, key and
// page number that the latest commit reaches.
std::vector<std::size_t> structure_of(const std::string& bytes) {
  const std::size_t page_size = number_at<std::uint32_t>(bytes, 40);
  std::vector<std::size_t> aims;
  const auto aim = [&](std::size_t at, std::size_t count) {
    while (count-- > 0) aims.push_back(at + count);
  };
  const std::function<void(std::uint64_t)> walk = [&](std::uint64_t number) {
    const std::size_t page = number * page_size;
    const std::size_t offsets_end = number_at<std::uint16_t>(bytes, page + 12);
    aim(page, offsets_end);
    for (std::size_t at = 16; at < offsets_end; at += 2) {
      const std::size_t node = page + number_at<std::uint16_t>(bytes, page + at);
      aim(node, 8 + number_at<std::uint16_t>(bytes, node + 6));
      if (number_at<std::uint16_t>(bytes, page + 10) == 1) {
        walk(number_at<std::uint32_t>(bytes, node));
      } else if (number_at<std::uint16_t>(bytes, node + 4) == 1) {
        aim(node + 16, 8);
        aim(number_at<std::uint64_t>(bytes, node + 16) * page_size, 16);
      }
    }
  };
  aim(0, 152);
  aim(page_size, 152);
  const bool second =
      number_at<std::uint64_t>(bytes, page_size + 144) > number_at<std::uint64_t>(bytes, 144);
  for (const std::size_t root : {80, 128})
    walk(number_at<std::uint64_t>(bytes, (second ? page_size : 0) + root));
  return aims;
}

// Several commits, which rewrite and free the large records too. Returns the events that follow.
std::vector<Event> write_much(Store& store, std::vector<Event> events) {
  for (int commit = 0; commit < 3; ++commit) {
    const Appended added = store.append(Event{household_day(20 + commit)}.set("note", "new"));
    Event& expected = events.emplace_back(Event{household_day(20 + commit)}.set("note", "new"));
    expected.id = added.id;
    for (const Placement& place : added.placements) expected.nodes[place.field] = place.node;
  }
  std::vector<EventId> ids;
  for (const std::size_t place : {events.size() - 4, std::size_t{100}, std::size_t{5}}) {
    ids.push_back(events[place].id);
    events.erase(events.begin() + static_cast<std::ptrdiff_t>(place));
  }
  delete_events(store, {.ids = ids});
  for (int commit = 0; commit < 3; ++commit) {
    Writer writer = store.write();
    writer.set_property("large", std::string(9000, 'x'));
    writer.commit();
  }
  return events;
}

TEST_CASE("a flip in a page's structure gives the right answer or an error, and does not spread") {
  const Scratch scratch;
  const auto path = scratch / "s.stem";
  make_household(path, 4200);
  const std::string whole = read_file(path);
  const std::vector<Event> events = drain(Store::open(path).select());
  const Cue cue = Cue::like(events.at(5), household_schema());
  const auto hits = scores_of(Store::open(path).recall(cue));
  const auto nodes = Nodes{Store::open(path), "habit"}.list().size();
  const std::vector<std::size_t> aims = structure_of(whole);
  std::mt19937_64 random{11};
  int right = 0;
  int refused = 0;
  const auto attempt = [&](const auto& is_right) {
    try {
      const bool answered_right = is_right();
      REQUIRE(answered_right);
      ++right;
      return true;
    } catch (const Error& error) {
      REQUIRE_MESSAGE(
          (error.code() == ErrorCode::damaged || error.code() == ErrorCode::not_a_store),
          error.what());
      ++refused;
      return false;
    }
  };
  for (int trial = 0; trial < (long_tests() ? 20'000 : 400); ++trial) {
    std::string bytes = whole;
    const std::size_t at = aims[random() % aims.size()];
    bytes[at] = static_cast<char>(bytes[at] ^ 1 << random() % 8);
    INFO("trial ", trial, ", byte ", at);
    write_file(path, bytes);
    std::optional<Store> store;
    if (!attempt([&] { return store.emplace(Store::open(path)).size() == events.size(); }))
      continue;
    const bool readable = attempt([&] { return drain(store->select()) == events; });
    attempt([&] { return scores_of(store->recall(cue)) == hits; });
    attempt([&] { return Nodes{*store, "habit"}.list().size() == nodes; });
    attempt([&] { return store->properties().at("house") == "number 7"; });
    attempt([&] {
      const std::vector<Event> expected = write_much(*store, events);
      return drain(store->select()) == expected;
    });
    store.reset();
    if (readable) REQUIRE(drain(Store::open(path).select()).size() >= events.size());
  }
  if (long_tests()) MESSAGE(fmt::format("{} right answers, {} errors", right, refused));
  CHECK(right > 400);
  CHECK(refused > 200);
}

}  // namespace
}  // namespace stemdb::testing
