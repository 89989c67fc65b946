// Counts goal paths, successors, durations and hours, and has each path's automaton fitted.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "engine/episodes/clock/timetable.h"
#include "engine/episodes/script/memory.h"
#include "engine/episodes/steps/automaton.h"
#include "engine/episodes/steps/times.h"

namespace stemdb::engine::episodes {
namespace {

using storage::Routine;
using storage::Timing;

class Durations {
 public:
  void add(double duration) {
    const double log = std::log1p(duration);
    ++count_;
    sum_ += duration;
    squares_ += duration * duration;
    logs_ += log;
    log_squares_ += log * log;
  }

  // The floors on the variances count as one more observation that is well off the mean.
  [[nodiscard]] Timing timing() const {
    const double mean = sum_ / count_;
    const double log_mean = logs_ / count_;
    const double variance = std::max(0.0, squares_ / count_ - mean * mean);
    const double log_variance = std::max(0.0, log_squares_ / count_ - log_mean * log_mean);
    return {.mean = static_cast<float>(mean),
            .variance = static_cast<float>(variance + mean * mean / (4 * count_) + 1e-12),
            .log_mean = static_cast<float>(log_mean),
            .log_variance = static_cast<float>(log_variance + 2 / count_ + 0.05)};
  }

 private:
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
  double logs_ = 0;
  double log_squares_ = 0;
};

// What the traces show of one routine.
struct Tally {
  std::vector<Segment> segments;  // In the script's symbols.
  std::map<ValueId, Durations> durations;
  std::map<std::uint32_t, double> successors;
  std::map<std::uint32_t, double> sequels;  // What started the next episode.
  double endings = 0;
  std::vector<double> hours = std::vector<double>(hours_per_day);
};

void check_limit(std::size_t count, std::size_t limit, const char* what) {
  require(count <= limit, "the episodes have more than {} {}, which is the limit", limit, what);
}

// Numbers the labels and goal paths in order of first appearance.
void name_values(const std::vector<Trace>& traces, Script& script) {
  const std::size_t levels = traces.front().levels();
  script.alphabets.assign(levels + 1, {no_label});
  script.routines.push_back({.goals = std::vector<ValueId>(levels, unseen_value)});
  std::vector<std::unordered_map<LabelCode, ValueId>> ids(levels + 1);
  const auto id_of = [&](std::size_t variable, LabelCode code) {
    const auto [entry, added] = ids[variable].try_emplace(code, script.alphabets[variable].size());
    if (added) script.alphabets[variable].push_back(code);
    return entry->second;
  };
  std::set<std::vector<ValueId>> paths;
  std::vector<ValueId> path(levels);
  for (const Trace& trace : traces) {
    for (std::size_t step = 0; step < trace.steps(); ++step) {
      check_limit(id_of(levels, trace.code(step, levels)), limits::script_symbols, "symbols");
      for (std::size_t level = 0; level < levels; ++level) {
        path[level] = id_of(level, trace.code(step, level));
      }
      if (levels > 0 && paths.insert(path).second) script.routines.push_back({.goals = path});
      check_limit(paths.size(), limits::goal_paths, "goal paths");
    }
  }
}

std::vector<float> smooth_hours(const std::vector<double>& counts) {
  const double mean = std::accumulate(counts.begin(), counts.end(), 0.0) / hours_per_day;
  std::vector<float> hours;
  for (std::size_t hour = 0; hour < hours_per_day; ++hour) {
    const double near = counts[(hour + hours_per_day - 1) % hours_per_day] + 2 * counts[hour] +
                        counts[(hour + 1) % hours_per_day];
    hours.push_back(static_cast<float>((near / 4 + 0.1 * mean + 0.2) / (1.1 * mean + 0.2)));
  }
  return hours;
}

void fit_routine(Tally& tally, const LearnOptions& options, Routine& routine) {
  for (const auto& [symbol, durations] : tally.durations) {
    routine.symbols.push_back(symbol);
    routine.timings.push_back(durations.timing());
  }
  for (Segment& segment : tally.segments) {
    for (auto& symbol : segment) symbol = find_symbol(routine, symbol).value_or(0);
  }
  routine.automaton =
      fit_automaton(tally.segments, routine.symbols.size(), options.max_states, options.seed);
}

// The unseen path emits any symbol, and goes on for a few steps.
void fill_unseen_routine(const Script& script, Routine& routine) {
  const std::size_t symbols = script.alphabets.back().size();
  routine.symbols.resize(symbols);
  std::iota(routine.symbols.begin(), routine.symbols.end(), 0);
  routine.automaton = {.entry = {1},
                       .moves = {0.5},
                       .finish = {0.5},
                       .emissions = std::vector<double>(symbols, 1.0 / symbols)};
  routine.timings.assign(symbols, script.usual_timing);
}

std::vector<storage::Successor> as_successors(const std::map<std::uint32_t, double>& counts) {
  double total = 0;
  for (const auto& [to, count] : counts) total += count;
  std::vector<storage::Successor> successors;
  successors.reserve(counts.size());
  for (const auto& [to, count] : counts) successors.push_back({to, count / total});
  return successors;
}

// They back off to what starts any episode, which counts as one more ending.
std::vector<storage::Successor> as_sequels(const Tally& tally, const Script& script) {
  if (tally.endings == 0) return {};
  std::map<std::uint32_t, double> counts = tally.sequels;
  for (std::size_t index = 0; index < script.routines.size(); ++index) {
    if (script.routines[index].start > 0) counts[index] += script.routines[index].start;
  }
  std::vector<storage::Successor> sequels = as_successors(counts);
  for (auto& sequel : sequels) sequel.probability *= tally.endings / tally.segments.size();
  return sequels;
}

}  // namespace

Script learn_script(const EpisodeLayout& layout, std::vector<Trace> traces,
                    const LearnOptions& options, query::LocalClock* clock) {
  // Silent days teach only how common they are.
  std::vector<Trace> silent;
  std::ranges::copy_if(traces, std::back_inserter(silent), &Trace::is_silent);
  std::erase_if(traces, [](const Trace& trace) { return trace.is_silent(); });
  Script script{.layout = layout, .span = {latest_time, earliest_time}, .episodes = traces.size()};
  name_values(traces, script);
  const Vocabulary vocabulary(script);

  std::vector<Tally> tallies(script.routines.size());
  std::map<std::uint32_t, double> openings;
  std::map<LabelCode, std::size_t> closings;  // By actor, the last routine of the latest episode.
  Durations all;
  for (Trace& trace : traces) {
    vocabulary.translate(trace);
    script.steps += trace.steps();
    script.span = {std::min(script.span.from, trace.times.front()),
                   std::max(script.span.to, trace.times.back())};
    std::size_t previous = 0;
    for (std::size_t step = 0; step < trace.steps(); ++step) {
      const std::size_t routine = vocabulary.routine(trace, step);
      Tally& tally = tallies[routine];
      if (step == 0) {
        ++openings[routine];
        if (closings.contains(trace.actor)) ++tallies[closings[trace.actor]].sequels[routine];
        tally.segments.emplace_back();
      } else if (routine != previous || trace.repeats[step]) {
        ++tallies[previous].successors[routine];
        tally.segments.emplace_back();
      }
      previous = routine;
      tally.segments.back().push_back(trace.symbol(step));
      tally.durations[trace.symbol(step)].add(trace.duration(step));
      all.add(trace.duration(step));
      if (clock != nullptr) ++tally.hours[local_hour(*clock, trace.times[step])];
    }
    closings[trace.actor] = previous;
    ++tallies[previous].endings;
  }

  script.usual_timing = all.timing();
  for (std::size_t index = 0; index < tallies.size(); ++index) {
    Tally& tally = tallies[index];
    Routine& routine = script.routines[index];
    if (tally.segments.empty()) {
      fill_unseen_routine(script, routine);
    } else {
      fit_routine(tally, options, routine);
    }
    if (openings.contains(index)) routine.start = openings[index] / traces.size();
    // What only ever ended an episode is followed by what starts one.
    routine.successors = as_successors(tally.successors.empty() ? openings : tally.successors);
    if (clock != nullptr) routine.hours = smooth_hours(tally.hours);
  }
  if (clock != nullptr) script.timetables = learn_timetables(script, vocabulary, traces, *clock);
  if (layout.bound == EpisodeLayout::Bound::goal) {
    for (std::size_t index = 0; index < tallies.size(); ++index) {
      script.routines[index].sequels = as_sequels(tallies[index], script);
    }
  }
  std::ranges::move(silent, std::back_inserter(traces));
  learn_habits(script, traces, clock);
  return script;
}

}  // namespace stemdb::engine::episodes
