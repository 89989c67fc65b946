// The short cuts of the search for mems, against the plain ways that they replace.
#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <random>

#include "engine/episodes/clock/day_messages.h"
#include "engine/episodes/clock/day_posterior.h"
#include "engine/episodes/clock/lumped_day.h"
#include "engine/episodes/script/memory.h"
#include "engine/episodes/steps/ranking.h"

namespace stemdb::engine::episodes {
namespace {

// Forty days of random labels, and the script that they teach. The first day is the target.
struct RandomDays {
  explicit RandomDays(const std::vector<std::size_t>& labels) {
    std::mt19937_64 random(1);
    std::vector<Trace> traces(40, {.variables = labels.size()});
    for (Trace& trace : traces) {
      trace.times = {Time{}};
      for (int step = 0; step < 24; ++step) {
        for (const std::size_t count : labels) trace.codes.push_back(1 + random() % count);
        // Some steps take no time, some less than a tick, and some end on one.
        const std::array<std::uint64_t, 4> lengths{0, 50, 1800, random() % 20'000};
        trace.times.push_back(trace.times.back() + std::chrono::seconds(lengths[random() % 4]));
        trace.repeats.push_back(false);
      }
    }
    script = learn_script({}, traces, {.max_states = 1}, &clock);
    target = traces.front();
    Vocabulary(script).translate(target);
  }

  [[nodiscard]] Day day() { return {script, no_label, target.span(), clock}; }

  query::ZoneRules zone{"UTC"};
  query::LocalClock clock{zone};
  Script script;
  Trace target;
};

TEST_CASE("search: kept messages give the beliefs of a fresh posterior") {
  for (const auto& labels : std::vector<std::vector<std::size_t>>{{12}, {3, 4, 6}}) {
    RandomDays days(labels);
    const Day day = days.day();
    std::vector<Mem> runs = days.target.runs();
    std::shuffle(runs.begin(), runs.end(), std::mt19937_64(1));
    DayMessages messages(day);
    std::vector<Mem> mems;
    for (const Mem& run : runs) {
      mems.push_back(run);
      const DayPosterior fresh(day, day.span(), mems);
      double error = 0;
      Duration covered{};
      const auto compare = [&](const DaySlices& slices, std::size_t slice, const double* belief) {
        const auto cut = std::ranges::lower_bound(fresh.cuts(), slices.cuts()[slice]);
        const double* expected = fresh.belief(cut - fresh.cuts().begin());
        for (std::size_t i = 0; i < slices.activities(); ++i) {
          error += std::abs(belief[i] - expected[i]);
        }
        covered += cut[1] - cut[0];
      };
      const auto [first, end] = messages.suppose(run, compare);
      CHECK(covered == messages.cuts()[end] - messages.cuts()[first]);
      messages.add(run);
      REQUIRE(messages.cuts() == fresh.cuts());
      messages.read(compare);
      CHECK(error < 0.02);
    }
  }
}

TEST_CASE("search: a large script is lumped, and its mems keep the script's own values") {
  for (const auto& labels : std::vector<std::vector<std::size_t>>{{300}, {2, 150, 5}, {5, 300}}) {
    RandomDays days(labels);
    const Day day = days.day();
    const auto lumped = LumpedDay::of(day, days.target);
    REQUIRE(lumped != nullptr);
    for (std::size_t i = 0; i < labels.size(); ++i) CHECK(lumped->lumped()[i] == (labels[i] > 100));

    const auto mems = describe_day(day, days.target, {.budget = 100});
    for (Mem mem : mems) {
      mem.gain = 0;
      CHECK(mem == days.target.mem(mem.variable, mem.first, mem.last));
    }
    // With budget to spare, it stops only once the whole script recalls the day.
    const DayPosterior posterior(day, day.span(), mems);
    std::vector<double> distribution;
    std::size_t wrong = 0;
    for (std::size_t slice = 0, step = 0; slice < posterior.slices(); ++slice) {
      while (days.target.times[step + 1] <= posterior.cuts()[slice]) ++step;
      for (std::size_t variable = 0; variable < labels.size(); ++variable) {
        if (posterior.mem(slice, variable) != nullptr) continue;
        day.distribution(posterior.belief(slice), variable, distribution);
        if (likeliest(distribution).value != days.target.value(step, variable)) ++wrong;
      }
    }
    CHECK(wrong == 0);
  }
  RandomDays small({30});
  CHECK(LumpedDay::of(small.day(), small.target) == nullptr);
}

TEST_CASE("search: a ranking follows its changes") {
  std::mt19937_64 random(1);
  for (const std::size_t count : {1, 2, 13}) {
    std::vector<StepRange> stretches;
    for (std::size_t i = 0; i < count; ++i) stretches.push_back({2 * i, 2 * i + 2});
    Ranking ranking(stretches);
    std::vector<double> losses(2 * count);
    std::vector<bool> open(2 * count);
    for (int round = 0; round < 200; ++round) {
      for (auto changes = random() % 3; changes > 0; --changes) {
        const std::size_t step = random() % losses.size();
        losses[step] = random() % 4;
        open[step] = random() % 2 == 0;
        ranking.set(step, losses[step], open[step]);
      }
      std::vector<std::pair<double, std::size_t>> expected;
      for (const auto [first, end] : stretches) {
        if (!open[first] && !open[first + 1]) continue;
        expected.emplace_back(-losses[first] - losses[first + 1], first);
      }
      std::ranges::sort(expected);
      expected.resize(std::min<std::size_t>(expected.size(), 4));
      std::vector<std::pair<double, std::size_t>> found;
      for (const auto& entry : ranking.top(4)) found.emplace_back(-entry.loss, entry.steps.first);
      CHECK(found == expected);
    }
  }
}

}  // namespace
}  // namespace stemdb::engine::episodes
