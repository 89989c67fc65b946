// Recall, surprise and watching on real data.
#include "bench/episodes/baseline.h"
#include "bench/episodes/monroe.h"
#include "bench/episodes/studies.h"
#include "tests/episodes/month.h"

namespace stemdb::testing {
namespace {

using bench::Aras;

constexpr auto aras_file = "aras/house_a.csv";
constexpr auto monroe_file = "monroe/corpus.txt";

TEST_CASE("ARAS: exact mode recalls every step" * doctest::skip(data_file(aras_file).empty())) {
  const Aras aras(data_file(aras_file));
  for (const EpisodeLayout& layout : {Aras::activities(), Aras::sensors()}) {
    Scratch scratch;
    Episodes episodes{aras.store(scratch / "aras.stem")};
    const bool brief = !layout.goals.empty() && !long_tests();
    episodes.learn(layout, {.interval = Aras::span(1, brief ? 3 : 20)});
    const auto result =
        episodes.consolidate({0, Aras::span(brief ? 30 : 1, 30), Recipe{.exact = true}});
    CHECK(result.added == (brief ? 2 : 60));
    for (const EpisodeInfo& info : episodes.list()) {
      CHECK(bench::same_steps(
          aras.truth(info.actor.value_or(""), Aras::day_of(info.span.from), layout),
          bench::timeline_of(episodes.reconstruct(info.id))));
    }
  }
}

TEST_CASE("ARAS: mems beat the corrected timetable" * doctest::skip(data_file(aras_file).empty())) {
  const Aras aras(data_file(aras_file));
  Scratch scratch;
  Episodes episodes{aras.store(scratch / "aras.stem")};
  episodes.learn(Aras::activities(), {.interval = Aras::span(1, 20)});
  const std::map<std::string, bench::Baseline> baselines{{"r1", {aras, "r1", 1, 20}},
                                                         {"r2", {aras, "r2", 1, 20}}};
  for (const auto& [budget, percent] :
       std::map<std::uint32_t, double>{{3, 74.8}, {5, 79.4}, {10, 87.1}}) {
    episodes.consolidate({0, Aras::span(21, 30), Recipe{.budget = budget}});
    double ours = 0, theirs = 0;
    for (const EpisodeInfo& info : episodes.list()) {
      const std::string resident = info.actor.value_or("");
      const auto truth = aras.truth(resident, Aras::day_of(info.span.from), Aras::activities());
      CHECK(info.mems + info.anchors <= budget);
      ours += bench::seconds_right(truth, bench::timeline_of(episodes.reconstruct(info.id)));
      theirs += baselines.at(resident).score(truth, budget);
    }
    CHECK(std::abs(100 * theirs / (20 * 86'400) - percent) < 0.051);
    CHECK(ours > theirs);
  }
}

TEST_CASE("ARAS: planted days rank as high as by the table" *
          doctest::skip(data_file(aras_file).empty())) {
  for (const bench::Ranks& ranks : bench::rank_planted_days(Aras{data_file(aras_file)}, {})) {
    CAPTURE(ranks.oddity);
    CHECK(ranks.ours <= ranks.table);
  }
}

TEST_CASE("ARAS: a watcher beats the tables, and means what it says" *
          doctest::skip(data_file(aras_file).empty())) {
  const Aras aras(data_file(aras_file));
  const bench::Prediction prediction = bench::measure_prediction(aras, {});
  CHECK(prediction.next.percent_right() > std::max(32.0, prediction.table_percent));
  CHECK(prediction.next.error() < 5);
  const bench::Reliability goals = bench::measure_live_goals(aras, {}, true);
  CHECK(goals.percent_right() > 67);
  CHECK(goals.error() < 5);
}

TEST_CASE("Monroe: exact mode recalls whole plans, seen or not" *
          doctest::skip(data_file(monroe_file).empty())) {
  const auto trees = bench::read_trees(data_file(monroe_file));
  REQUIRE(trees.size() == 10);
  Scratch scratch;
  const Store store = bench::store_trees(trees, scratch / "plans.stem");
  Episodes episodes{store};
  for (const std::size_t known : {10, 5}) {
    episodes.learn(bench::tree_layout(store.schema()), {{.to = bench::tree_time(known) - 1us}});
    episodes.consolidate({.recipe = Recipe{.exact = true}, .redo = true});
    for (std::size_t i = 0; i < trees.size(); ++i) {
      CHECK(bench::tree_of(episodes.reconstruct(i + 1)) == trees[i]);
    }
  }
}

}  // namespace
}  // namespace stemdb::testing
