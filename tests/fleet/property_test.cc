// Random fleets answer as one store of all their events does.
#include <doctest/doctest.h>

#include <algorithm>

#include "stemdb/fleet.h"
#include "tests/support/generator.h"
#include "tests/support/scratch.h"
#include "tests/support/small_blocks.h"
#include "tests/support/talk.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

/// The events, dealt out among stores whose schemas differ in order and lack some channels. In the
/// merged store, `origin` does the work of `_store`.
struct Dealt {
  Dealt(const Schema& schema, const std::vector<Event>& all, std::uint64_t seed) {
    std::mt19937_64 random{seed};
    const std::size_t count = 1 + random() % 6;
    const bool by_arrival = random() % 2 == 0;
    std::vector<std::vector<Event>> shares(count);
    for (std::size_t i = 0; i < all.size(); ++i)
      shares[by_arrival ? i * count / all.size() : random() % (1 + random() % count)].push_back(
          all[i]);
    merged = Store::in_memory(Schema{schema}.add(Channel::symbol("origin")));
    for (std::vector<Event>& share : shares) {
      Schema own = schema;
      if (!members.empty()) {
        std::ranges::shuffle(own.channels, random);
        for (Event& event : share) event.values.erase(own.channels.back().name);
        own.channels.pop_back();
      }
      Store store = Store::in_memory(own);
      store.append(share);
      if (!share.empty() && random() % 2 == 0) rebuild_with_small_blocks(store, 20, 4);
      const std::string name = "s" + std::to_string(members.size());
      members.push_back({name, std::make_shared<Store>(store)});
      ids_before[name] = events.size();
      events.insert(events.end(), share.begin(), share.end());
      for (Event& event : share) event.set("origin", name);
      merged.append(share);
    }
  }

  void check_same(const std::vector<FleetHit>& hits, const std::vector<Hit>& expected) const {
    REQUIRE(hits.size() == expected.size());
    for (std::size_t i = 0; i < hits.size(); ++i) {
      Event event = hits[i].event;
      event.id += ids_before.at(hits[i].store);
      REQUIRE(event.set("origin", hits[i].store) == expected[i].event);
      REQUIRE(hits[i].score == expected[i].score);
      REQUIRE(hits[i].matches.size() == expected[i].matches.size());
      for (std::size_t term = 0; term < hits[i].matches.size(); ++term)
        REQUIRE(hits[i].matches[term].scale == expected[i].matches[term].scale);
    }
  }

  std::vector<Fleet::Member> members;
  std::map<std::string, EventId> ids_before;
  std::vector<Event> events;
  Store merged = Store::in_memory();
};

std::string in_merged(const std::string& channel) {
  return channel == "_store" ? "origin" : channel;
}

Cue in_merged(Cue cue) {
  for (Term& term : cue.filters) term.channel = in_merged(term.channel);
  if (cue.distinct_channel) cue.distinct(in_merged(*cue.distinct_channel));
  return cue;
}

bool names_ids(const Cue& cue) {
  return std::ranges::count(cue.terms, "_id", &Term::channel) != 0 ||
         std::ranges::count(cue.filters, "_id", &Term::channel) != 0;
}

void check_fleet_recall(const Dealt& dealt, const Cue& cue, unsigned threads) {
  const Fleet fleet{dealt.members, {.threads = threads}};
  dealt.check_same(fleet.recall(cue), dealt.merged.recall(in_merged(cue)));
}

// Each store is a part, and the hits are merged as docs/architecture.md says.
void check_recall_in_parts(const Dealt& dealt, const Cue& cue) {
  FleetOptions options;
  for (const Fleet::Member& member : dealt.members)
    options.schemas.push_back(Fleet{{member}}.schemas().at(0));
  Survey whole;
  for (const Fleet::Member& member : dealt.members) whole.add(Fleet{{member}, options}.survey(cue));
  std::vector<FleetHit> hits;
  for (const Fleet::Member& member : dealt.members)
    std::ranges::move(Fleet{{member}, options}.recall(cue, whole), std::back_inserter(hits));
  std::ranges::sort(hits, std::greater{}, [](const FleetHit& hit) {
    return std::tuple{hit.score, -hit.gap, hit.event.time, hit.store, hit.event.id};
  });
  hits.erase(hits.begin(), hits.begin() + std::min(cue.offset, hits.size()));
  hits.resize(std::min(hits.size(), cue.k));
  dealt.check_same(hits, dealt.merged.recall(cue));
}

void check_fleet_count(const Dealt& dealt, Counting counting) {
  std::vector<Group> groups = Fleet{dealt.members}.count(counting);
  counting.where = in_merged(counting.where);
  for (std::string& channel : counting.by) channel = in_merged(channel);
  if (counting.until_next) counting.until_next = in_merged(*counting.until_next);
  const std::vector<Group> expected = dealt.merged.count(counting);
  REQUIRE(groups.size() == expected.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    // Sums depend on their order.
    const Summary exact = expected[i].of[0].value_or(Summary{});
    if (auto& summary = groups[i].of[0]) {
      REQUIRE(std::abs(summary->mean - exact.mean) <=
              1e-12 * (std::abs(exact.least) + std::abs(exact.greatest)) + 1e-300);
      summary->mean = exact.mean;
    }
    REQUIRE(groups[i] == expected[i]);
  }
}

TEST_CASE("fleets of every kind of channel") {
  for (std::uint64_t seed = 0; seed < (long_tests() ? 600 : 16); ++seed) {
    CAPTURE(seed);
    Generator random{seed};
    const Dealt dealt{random.schema(), random.events(seed % 4 == 0 ? 1500 : 200), seed};
    const auto any_label_channel = [&] {
      return std::array{"activity", "objects", "_store"}[random.below(3)];
    };
    for (int question = 0; question < 30; ++question) {
      CAPTURE(question);
      Cue cue = random.cue(dealt.events);
      if (names_ids(cue)) continue;
      if (!cue.min_gap && !cue.distinct_channel) check_recall_in_parts(dealt, cue);
      if (random.chance(0.2)) cue.distinct(any_label_channel());
      while (random.chance(0.2)) cue.latest(any_label_channel());
      check_fleet_recall(dealt, cue, 1 + question % 2);
    }
    for (int question = 0; question < 10; ++question) {
      CAPTURE(question);
      Counting counting{.of = {"speed"}};
      if (random.chance(0.6)) counting.where = random.filter(dealt.events);
      if (names_ids(counting.where)) continue;
      if (random.chance(0.2)) counting.where.latest(any_label_channel());
      for (const char* channel : {"activity", "_store", "objects"}) {
        if (random.chance(0.5)) counting.by.emplace_back(channel);
      }
      if (random.chance(0.5)) counting.per = CalendarPeriod{24h};
      if (random.chance(0.4)) counting.until_next = random.chance(0.3) ? "*" : any_label_channel();
      if (random.chance(0.3)) counting.k = random.below(6);
      check_fleet_count(dealt, counting);
    }
  }
}

TEST_CASE("fleets weigh words by all their stores") {
  for (std::uint64_t seed = 0; seed < (long_tests() ? 400 : 12); ++seed) {
    CAPTURE(seed);
    Talk talk{seed};
    const Dealt dealt{Talk::schema(), talk.events(400), seed};
    for (int question = 0; question < 20; ++question) {
      CAPTURE(question);
      const Cue cue = talk.cue().context(0);
      if (names_ids(cue)) continue;
      check_fleet_recall(dealt, cue, 1);
      const auto is_latest = [](const Term& term) {
        return std::holds_alternative<LatestTerm>(term.pattern);
      };
      if (!cue.min_gap && !cue.distinct_channel && std::ranges::none_of(cue.filters, is_latest))
        check_recall_in_parts(dealt, cue);
    }
  }
}

}  // namespace
}  // namespace stemdb::testing
