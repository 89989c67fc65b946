// Draws the trials of each experiment, and scores every method on the same ones.
#include "bench/paper/experiments.h"

#include <algorithm>

#include "bench/paper/gam.h"
#include "bench/support/stopwatch.h"

namespace stemdb::paper {
namespace {

constexpr double noise_deviation = 0.1;

Pattern with_noise(Pattern pattern, double error_rate, std::mt19937_64& random) {
  std::bernoulli_distribution strikes(error_rate);
  std::normal_distribution<double> noise(0, noise_deviation);
  const auto flip = [&](auto& bits) {
    for (std::size_t bit = 0; bit < bits.size(); ++bit) {
      if (strikes(random)) bits.flip(bit);
    }
  };
  flip(pattern.object);
  flip(pattern.activity);
  flip(pattern.landmark);
  for (double* value : {&pattern.second, &pattern.coordinate[0], &pattern.coordinate[1]}) {
    if (strikes(random)) *value = std::clamp(*value + noise(random), 0.0, 1.0);
  }
  return pattern;
}

// Ids count from 1 in the order of the sightings.
std::size_t top_event(const Reader& reader, const Cue& cue) {
  return reader.recall(cue).at(0).event.id - 1;
}

}  // namespace

Encoded::Encoded(const std::filesystem::path& path, const Schema& schema, const Batch& batch)
    : store(Store::open(path, schema)) {
  const auto events = static_cast<double>(batch.times.size());
  microseconds_per_event = bench::microseconds_for([&] { store.append(batch); }) / events;
  bytes_per_event = static_cast<double>(store.info().file_bytes) / events;
}

Experiments::Experiments(std::vector<Sighting> sightings, const std::filesystem::path& folder)
    : sightings_(std::move(sightings)),
      patterns_(paper_patterns(sightings_)),
      paper_(folder / "paper.stem", paper_schema(), paper_batch(sightings_, patterns_)),
      product_(folder / "product.stem", product_schema(), product_batch(sightings_)) {}

template <class Recall>
Outcome Experiments::measure(const std::vector<Trial>& trials, Recall recall) const {
  Outcome sum;
  sum.microseconds = bench::microseconds_for([&] {
    for (const Trial& trial : trials) {
      const std::size_t recalled = recall(trial);
      sum.accuracy += recalled == trial.event ? 100 : 0;
      sum.error += recall_error(patterns_[recalled], patterns_[trial.event]);
    }
  });
  const auto count = static_cast<double>(trials.size());
  return {sum.accuracy / count, sum.error / count, sum.microseconds / count};
}

Comparison Experiments::compare(const std::vector<Trial>& trials) const {
  const Nodes places(paper_.store, "place");
  // The paper gives each place one bit, so a wrong place differs in two bits of the channel.
  const double place_weight = 2 / static_cast<double>(places.size());
  const auto stem = [&](const Trial& trial) {
    Cue cue = places.lift(paper_cue(trial.cue, trial.kept));
    if (trial.kept[coordinate] || trial.kept[landmark]) cue.weight("place", place_weight);
    return top_event(paper_.store, cue);
  };
  const auto gam = [&](const Trial& trial) { return gam_recall(patterns_, trial.cue, trial.kept); };
  return {.stem = measure(trials, stem), .gam = measure(trials, gam)};
}

Comparison Experiments::noisy_cues(double error_rate, int count) {
  std::vector<Trial> trials;
  while (std::ssize(trials) < count) {
    const std::size_t event = random_() % patterns_.size();
    trials.push_back({event, with_noise(patterns_[event], error_rate, random_), Kept{}.set()});
  }
  return compare(trials);
}

Comparison Experiments::partial_cues(int inputs_kept, int count) {
  std::vector<Trial> trials;
  while (std::ssize(trials) < count) {
    const std::size_t event = random_() % patterns_.size();
    Kept kept;
    while (static_cast<int>(kept.count()) < inputs_kept) kept.set(random_() % kept.size());
    trials.push_back({event, patterns_[event], kept});
  }
  const Nodes places(product_.store, "place");
  const auto cue_of = [&](const Trial& trial) {
    return product_cue(sightings_[trial.event], trial.kept);
  };
  Comparison comparison = compare(trials);
  comparison.product =
      measure(trials, [&](const Trial& trial) { return top_event(product_.store, cue_of(trial)); });
  comparison.product_through = measure(trials, [&](const Trial& trial) {
    return top_event(product_.store, places.lift(cue_of(trial)));
  });
  return comparison;
}

int Experiments::exact_intervals(int trials) {
  int exact = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const Time from = sightings_[random_() % sightings_.size()].time;
    const Time to = from + std::chrono::seconds{random_() % 601};
    std::vector<EventId> expected;
    for (std::size_t event = 0; event < sightings_.size(); ++event) {
      const Time time = sightings_[event].time;
      if (time >= from && time <= to) expected.push_back(event + 1);
    }
    std::vector<EventId> found;
    for (const Event& event : paper_.store.between(from, to)) found.push_back(event.id);
    exact += found == expected ? 1 : 0;
  }
  return exact;
}

}  // namespace stemdb::paper
