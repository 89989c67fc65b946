// Baum-Welch with a finish, seeded restarts, and the choice of size.
#include "engine/episodes/steps/automaton.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <span>

#include "engine/episodes/model/inference.h"

namespace stemdb::engine::episodes {
namespace {

using storage::Automaton;
using Segments = std::vector<std::span<const std::uint16_t>>;

constexpr int restarts = 5;
constexpr int trial_rounds = 8;  // For every restart. Only the best goes on.
constexpr int max_rounds = 60;
constexpr double converged = 1e-4;            // Relative gain in log-likelihood.
constexpr double pseudo_count = 0.01;         // Keeps held-out segments possible.
constexpr std::size_t search_steps = 4000;    // The sample that chooses the size.
constexpr std::size_t final_steps = 200'000;  // The sample that the chosen size is fitted to.

Automaton blank_counts(std::size_t states, std::size_t symbols) {
  return {.entry = std::vector<double>(states, pseudo_count),
          .moves = std::vector<double>(states * states, pseudo_count),
          .finish = std::vector<double>(states, pseudo_count),
          .emissions = std::vector<double>(states * symbols, pseudo_count)};
}

Automaton from_counts(Automaton counts) {
  const std::size_t states = counts.entry.size();
  const std::size_t symbols = counts.emissions.size() / states;
  normalise(counts.entry);
  for (std::size_t state = 0; state < states; ++state) {
    normalise({&counts.emissions[state * symbols], symbols});
    const std::span<double> moves{&counts.moves[state * states], states};
    const double total = std::accumulate(moves.begin(), moves.end(), counts.finish[state]);
    for (double& move : moves) move /= total;
    counts.finish[state] /= total;
  }
  return counts;
}

// Returns ln P of the segments, and adds their expected counts to `counts` if it is given.
double expect(const Automaton& automaton, const Segments& segments, Automaton* counts) {
  const std::size_t states = automaton.entry.size();
  const std::size_t symbols = automaton.emissions.size() / states;
  const double* moves = automaton.moves.data();
  const double* emissions = automaton.emissions.data();
  std::vector<double> forward;
  std::vector<double> scales;
  std::vector<double> backward(states);
  std::vector<double> ahead(states);
  double log_likelihood = 0;
  for (const auto segment : segments) {
    forward.resize(segment.size() * states);
    scales.resize(segment.size());
    for (std::size_t step = 0; step < segment.size(); ++step) {
      double* now = &forward[step * states];
      for (std::size_t to = 0; to < states; ++to) {
        double sum = step == 0 ? automaton.entry[to] : 0;
        for (std::size_t from = 0; step > 0 && from < states; ++from) {
          sum += (now - states)[from] * moves[from * states + to];
        }
        now[to] = sum * emissions[to * symbols + segment[step]];
      }
      scales[step] = normalise({now, states});
      log_likelihood += std::log(scales[step]);
    }
    const double* last = &forward[(segment.size() - 1) * states];
    const double finished = std::inner_product(last, last + states, automaton.finish.begin(), 0.0);
    log_likelihood += std::log(finished);
    if (counts == nullptr) continue;

    for (std::size_t state = 0; state < states; ++state) {
      backward[state] = automaton.finish[state] / finished;
      counts->finish[state] += last[state] * backward[state];
    }
    for (std::size_t step = segment.size(); step-- > 0;) {
      const double* now = &forward[step * states];
      for (std::size_t state = 0; state < states; ++state) {
        const std::size_t cell = state * symbols + segment[step];
        counts->emissions[cell] += now[state] * backward[state];
        if (step == 0) counts->entry[state] += now[state] * backward[state];
        ahead[state] = backward[state] * emissions[cell] / scales[step];
      }
      for (std::size_t from = 0; step > 0 && from < states; ++from) {
        double* moved = &counts->moves[from * states];
        double sum = 0;
        for (std::size_t to = 0; to < states; ++to) {
          const double way = moves[from * states + to] * ahead[to];
          moved[to] += (now - states)[from] * way;
          sum += way;
        }
        backward[from] = sum;
      }
    }
  }
  return log_likelihood;
}

double improve(Automaton& automaton, const Segments& segments, int rounds) {
  const std::size_t states = automaton.entry.size();
  double before = -std::numeric_limits<double>::infinity();
  for (int round = 0; round < rounds; ++round) {
    Automaton counts = blank_counts(states, automaton.emissions.size() / states);
    const double now = expect(automaton, segments, &counts);
    automaton = from_counts(std::move(counts));
    if (now - before <= converged * std::abs(now)) return now;
    before = now;
  }
  return before;
}

// States take equal parts of each segment in turn, which suits goals that keep an order.
Automaton ordered_start(const Segments& segments, std::size_t states, std::size_t symbols) {
  Automaton counts = blank_counts(states, symbols);
  for (const auto segment : segments) {
    std::size_t previous = 0;
    for (std::size_t step = 0; step < segment.size(); ++step) {
      const std::size_t state = step * states / segment.size();
      ++(step == 0 ? counts.entry[state] : counts.moves[previous * states + state]);
      ++counts.emissions[state * symbols + segment[step]];
      previous = state;
    }
    ++counts.finish[previous];
  }
  return from_counts(std::move(counts));
}

Automaton random_start(std::size_t states, std::size_t symbols, std::mt19937_64& random) {
  Automaton counts = blank_counts(states, symbols);
  for (auto* part : {&counts.entry, &counts.moves, &counts.finish, &counts.emissions}) {
    // The standard distributions differ between libraries; the engine does not.
    for (double& count : *part) count += std::pow((random() >> 11) * 0x1p-53, 2);
  }
  return from_counts(std::move(counts));
}

Automaton fit(const Segments& segments, std::size_t states, std::size_t symbols,
              std::mt19937_64& random) {
  Automaton best = ordered_start(segments, states, symbols);
  if (states == 1) return best;
  double best_score = improve(best, segments, trial_rounds);
  for (int restart = 1; restart < restarts; ++restart) {
    Automaton other = random_start(states, symbols, random);
    if (const double score = improve(other, segments, trial_rounds); score > best_score) {
      best = std::move(other);
      best_score = score;
    }
  }
  improve(best, segments, max_rounds);
  return best;
}

// Evenly spaced segments with about `steps` steps in all, but no fewer than eight segments.
Segments sample(const std::vector<Segment>& segments, std::size_t steps) {
  std::size_t total = 0;
  for (const Segment& segment : segments) total += segment.size();
  const std::size_t stride = std::max<std::size_t>(1, std::min(total / steps, segments.size() / 8));
  Segments chosen;
  for (std::size_t i = 0; i < segments.size(); i += stride) chosen.emplace_back(segments[i]);
  return chosen;
}

}  // namespace

Automaton fit_automaton(const std::vector<Segment>& segments, std::size_t symbols,
                        std::size_t max_states, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Segments training = sample(segments, search_steps);
  // Shuffled, since every fourth segment could be the same one of each day.
  for (std::size_t i = training.size(); i > 1; --i) {
    std::swap(training[i - 1], training[random() % i]);
  }
  const Segments held_out(training.end() - (training.size() + 2) / 4, training.end());
  training.resize(training.size() - held_out.size());

  Automaton best = fit(training, 1, symbols, random);
  double best_score = expect(best, held_out, nullptr);
  int failures = held_out.empty() ? 2 : 0;
  for (std::size_t states = 1; states < max_states && failures < 2;) {
    states = std::min(max_states, states + std::max<std::size_t>(1, states / 3));
    Automaton other = fit(training, states, symbols, random);
    const double score = expect(other, held_out, nullptr);
    if (score > best_score + 1) {  // A larger automaton must earn a nat.
      best = std::move(other);
      best_score = score;
      failures = 0;
    } else {
      ++failures;
    }
  }
  improve(best, sample(segments, final_steps), max_rounds);
  return best;
}

}  // namespace stemdb::engine::episodes
