// Tables deep enough for branches of branches, filled in awkward orders.
#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "stemdb/store.h"
#include "tests/support/reference.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

// Second s has the label s / 50 and the number s, so every answer is known without a loop.
constexpr std::uint32_t seconds = 600'000;

void fill(Store& store, std::span<const std::uint32_t> order, std::mt19937_64& random) {
  Batch batch{.columns = {{"who"}, {"count"}}};
  for (std::uint32_t i = 0; i < seconds / 50; ++i)
    batch.columns[0].labels.push_back(std::to_string(i));
  while (!order.empty()) {
    const auto some = order.first(
        std::min<std::size_t>(order.size(), 1 + random() % (random() % 4 == 0 ? 90'000 : 300)));
    order = order.subspan(some.size());
    batch.times.clear();
    batch.columns[0].codes.clear();
    batch.columns[1].numbers.assign(some.begin(), some.end());
    for (const std::uint32_t second : some) {
      batch.times.emplace_back(1s * second);
      batch.columns[0].codes.push_back(second / 50);
    }
    store.append(batch);
  }
}

void check_deep_store(const std::vector<std::uint32_t>& order, std::mt19937_64& random) {
  const Scratch scratch;
  Store store = Store::open(
      scratch / "deep.stem",
      Schema{}.add(Channel::symbol("who")).add(Channel::number("count", {1e6})), {.threads = 2});
  fill(store, order, random);
  std::vector<EventId> ids(seconds);
  for (std::size_t i = 0; i < order.size(); ++i) ids[order[i]] = i + 1;

  CHECK(store.info().blocks < seconds / 2'000);
  CHECK(store.select().next_batch(seconds).ids == ids);
  const Store unpruned = Store::open(scratch / "deep.stem", {.threads = 2, .prune = false});
  for (int i = 0; i < 40; ++i) {
    const auto second = static_cast<std::uint32_t>(1 + random() % (seconds - 2));
    CAPTURE(second);
    CHECK(store.get(ids[second]).value_or(Event{}).time == Time{1s * second});
    const std::vector<Cue> cues{Cue{}.is("who", std::to_string(second / 50)).top(1),
                                Cue{}.near("count", second + 0.25).top(2),
                                Cue{}.at(Time{1s * second}).top(3)};
    const auto answers = store.recall_each(cues);
    CHECK(answers[0].at(0).event.id == ids[second / 50 * 50 + 49]);
    CHECK(answers[1].at(1).event.id == ids[second + 1]);
    CHECK(answers[2].at(2).event.id == ids[second - 1]);
    for (std::size_t k = 0; k < cues.size(); ++k)
      CHECK(scores_of(unpruned.recall(cues[k])) == scores_of(answers[k]));
  }
}

TEST_CASE("a deep table answers the same however its events arrived") {
  std::mt19937_64 random{6};
  std::vector<std::uint32_t> order(seconds);
  std::iota(order.begin(), order.end(), 0);
  SUBCASE("in order") {}
  SUBCASE("backwards") { std::reverse(order.begin(), order.end()); }
  SUBCASE("shuffled") { std::shuffle(order.begin(), order.end(), random); }
  SUBCASE("source by source") {
    std::stable_sort(order.begin(), order.end(), [](auto a, auto b) { return a % 3 < b % 3; });
  }
  SUBCASE("a few very late") {
    for (std::size_t i = 0; i + 100'000 < seconds; i += 997)
      std::swap(order[i], order[i + 100'000]);
  }
  check_deep_store(order, random);
}

}  // namespace
}  // namespace stemdb::testing
