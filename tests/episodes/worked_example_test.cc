// Goal x plays aab and goal y plays aac. docs/models.md gives the figures.
#include <doctest/doctest.h>

#include <string>

#include "engine/episodes/steps/filter.h"
#include "engine/episodes/steps/step_encoder.h"

namespace stemdb::engine::episodes {
namespace {

constexpr ValueId a = 1, b = 2, c = 3, x = 1, y = 2;

storage::Routine routine(ValueId goal, ValueId last) {
  storage::Automaton automaton{{1, 0, 0}, {0, 1, 0, 0, 0, 1, 0, 0, 0}, {0, 0, 1}};
  for (const ValueId own : {a, a, last}) {
    for (const ValueId symbol : {a, b, c})
      automaton.emissions.push_back(symbol == own ? 0.98 : 0.01);
  }
  const std::uint32_t index = goal - 1;
  return {{goal}, {a, b, c}, automaton, 0.5, {{index, 2.0 / 3}, {1 - index, 1.0 / 3}}};
}

struct Example {
  Example() {
    for (const char letter : std::string{"aabaabaac"}) {
      const ValueId goal = target.steps() < 6 ? x : y;
      const auto symbol = static_cast<ValueId>(letter - 'a' + 1);
      target.codes.insert(target.codes.end(), {goal, symbol});
      target.values.insert(target.values.end(), {goal, symbol});
    }
    target.times.resize(10);
  }

  std::vector<Mem> symbols() const {
    auto runs = target.runs();
    std::erase_if(runs, [](const Mem& run) { return run.variable == 0; });
    return runs;
  }

  Script script{.layout = {.merge = false},
                .jump = 0,
                .noise = 0,
                .alphabets = {{no_label, x, y}, {no_label, a, b, c}},
                .routines = {routine(x, b), routine(y, c)}};
  Chain chain{script};
  Trace target{.variables = 2};
};

auto about(double value) { return doctest::Approx(value).epsilon(2e-7).scale(5); }

TEST_CASE_FIXTURE(Example, "worked example: likelihood, goal and target") {
  const Posterior posterior(chain, 9, symbols());
  CHECK(posterior.log_likelihood() == about(-2.343605));
  CHECK(posterior.probability(8, 0, y) == about(0.980151));
  std::string goals;
  for (const auto state : viterbi(chain, 9, symbols())) goals += "xy"[chain.routine_of(state)];
  CHECK(goals == "xxxxxxyyy");
}

TEST_CASE_FIXTURE(Example, "worked example: the table of losses and recalls") {
  const Mem early = target.mem(0, 0, 5), late = target.mem(0, 6, 8), last = target.mem(1, 8, 8);
  const auto check = [&](const std::vector<Mem>& mems, double loss, double final_c,
                         const std::string& recall) {
    StepEncoder encoder(chain, target);
    for (const Mem& mem : mems) encoder.add(mem);
    CHECK(encoder.loss() == about(loss));
    const Posterior posterior(chain, 9, mems);
    CHECK(posterior.probability(8, 1, c) == about(final_c));
    std::string recalled;
    for (std::size_t step = 0; step < 9; ++step) recalled += "?abc"[posterior.best(step, 1).value];
    CHECK(recalled == recall);
  };
  check({}, 8.469133, 0.495, "aabaabaab");
  check({early}, 4.556071, 0.333333, "aabaabaab");
  check({late}, 7.787117, 0.98, "aacaacaac");
  check({last}, 7.747439, 1, "aacaacaac");
  check({early, last}, 0.222230, 1, "aabaabaac");
  check({early, late}, 0.181824, 0.98, "aabaabaac");
}

TEST_CASE_FIXTURE(Example, "worked example: the two mems") {
  StepEncoder encoder(chain, target);
  REQUIRE(encoder.choose(Recipe::Rule::describe) == target.mem(0, 0, 5));
  encoder.add(target.mem(0, 0, 5));
  CHECK(encoder.mems().back().gain == doctest::Approx(8.469133 - 4.556071));
  CHECK(encoder.choose(Recipe::Rule::describe) == target.mem(0, 6, 8));
  REQUIRE(encoder.choose(Recipe::Rule::surprise) == target.mem(1, 8, 8));
  CHECK_FALSE(encoder.is_exact());
  encoder.add(target.mem(1, 8, 8));
  CHECK(encoder.is_exact());
}

TEST_CASE_FIXTURE(Example, "worked example: while it happens") {
  Filter filter(chain);
  std::vector<Reading> readings;
  std::vector<std::vector<double>> goals;
  double surprise = 0;
  for (std::size_t step = 0; step < 9; ++step) {
    readings.push_back(filter.observe(target.symbol(step)));
    goals.push_back(filter.goal_belief());
    if (step == 7) CHECK(likeliest(filter.next_symbols()).value == b);
    surprise += readings.back().surprise;
    CHECK(readings.back().boundary == about(step % 3 == 0 ? 1 : 0));
  }
  CHECK(surprise == about(2.343605));
  CHECK(entropy(goals[1]) == about(0.693147));
  CHECK(entropy(goals[2]) < 0.06);
  CHECK(goals[8][1] == about(0.980151));
  for (std::size_t step = 0; step < 8; ++step) {
    CHECK(readings[step].belief_shift < readings[8].belief_shift);
    CHECK(readings[step].surprise < readings[8].surprise);
  }
}

}  // namespace
}  // namespace stemdb::engine::episodes
