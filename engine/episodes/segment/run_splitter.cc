// Gathers events until a bound. A stream that goals cut is read a long stretch at a time.
#include <algorithm>

#include "engine/episodes/segment/bounds.h"
#include "engine/episodes/segment/splitter.h"

namespace stemdb::engine::episodes {
namespace {

constexpr std::size_t rows_per_stretch = 1024;
// What follows may still move the last ends of a stretch, so they are found again with the next.
constexpr std::size_t unsettled_ends = 2;

// Where the events' own top goal changes, and where the script sees one begin among those without.
std::vector<std::size_t> find_goal_starts(const Trace& trace, const GoalStarts& infer) {
  std::vector<std::size_t> steps;  // Without the pauses between goals.
  for (std::size_t step = 0; step < trace.steps(); ++step) {
    if (trace.code(step, 0) != no_label || trace.code(step, trace.levels()) != no_label) {
      steps.push_back(step);
    }
  }
  std::vector<std::size_t> starts;
  for (auto run = steps.begin(); run != steps.end();) {
    const LabelCode goal = trace.code(*run, 0);
    const auto end = std::find_if(run + 1, steps.end(), [&](std::size_t step) {
      return trace.code(step, 0) != goal || (trace.levels() == 1 && trace.repeats[step]);
    });
    starts.push_back(*run);
    if (goal == no_label && infer) {
      for (const std::size_t step : infer(trace.part(*run, *(end - 1) + 1))) {
        starts.push_back(*run + step);
      }
    }
    run = end;
  }
  return starts;
}

// The first of the rows that belong to the step or come after it.
std::size_t first_row(const std::vector<Row>& rows, const Trace& trace, std::size_t step) {
  const Time time = trace.times[step];
  auto row = std::ranges::lower_bound(rows, storage::EventPosition{time, trace.origins[step]}, {},
                                      &Row::position);
  const auto is_its_goal = [&](const Row& each) {
    return each.position.time == time && !each.has_symbol() && each.codes[0] == trace.code(step, 0);
  };
  while (row != rows.begin() && is_its_goal(*(row - 1))) --row;
  return row - rows.begin();
}

// A stated goal that resumes after another has not finished, so no episode starts within it.
void skip_interruptions(const std::vector<Row>& rows, const Trace& trace,
                        std::vector<std::size_t>& starts) {
  std::vector<std::size_t> kept;
  const Row* open = nullptr;  // Of those that have started, the one whose top goal lasts longest.
  auto row = rows.begin();
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const Time time = trace.times[starts[i]];
    for (; row != rows.end() && row->position.time < time; ++row) {
      if (row->codes[0] != no_label && (open == nullptr || row->end > open->end)) open = &*row;
    }
    const Time until = i + 1 < starts.size() ? trace.times[starts[i + 1]] : trace.times.back();
    const bool is_within =
        open != nullptr && open->lasts_beyond(time) &&
        (open->codes[0] == trace.code(starts[i], 0) || open->lasts_beyond(until));
    if (!is_within) kept.push_back(starts[i]);
  }
  starts = std::move(kept);
}

class RunSplitter final : public Splitter {
 public:
  RunSplitter(const Splitting& splitting, LabelCode actor, DroppedEpisodes dropped)
      : splitting_(splitting),
        dropped_(std::move(dropped)),
        bounds_(splitting.layout, splitting.zone),
        run_{.actor = actor} {}

  void add(const Row& row) override {
    if (dropped_.cover(row.position)) return;
    // The change of channel that parted two episodes may have gone with the events between them.
    const bool bound_changed =
        !run_.rows.empty() && (run_.rows.back().bound != row.bound ||
                               dropped_.has_edge_between(run_.rows.back().position, row.position));
    if (bounds_.starts_episode(row.position.time, row.end, bound_changed)) end_run(false);
    run_.rows.push_back(row);
    run_.deadline = bounds_.deadline();
    if (is_cut_by_goals() && run_.rows.size() >= stretch_) split_off_goals(unsettled_ends);
  }

  void finish() override { end_run(true); }

 private:
  [[nodiscard]] bool is_cut_by_goals() const {
    return splitting_.layout.bound == EpisodeLayout::Bound::goal;
  }

  void end_run(bool is_last) {
    if (run_.rows.empty()) return;
    if (is_cut_by_goals()) split_off_goals(0);
    run_.is_last = is_last;
    pass_on(run_);
    run_ = {.actor = run_.actor};
  }

  void split_off_goals(std::size_t unsettled) {
    const Trace trace = run_.trace(splitting_.layout);
    std::vector<std::size_t> starts = find_goal_starts(trace, splitting_.goal_starts);
    skip_interruptions(run_.rows, trace, starts);
    if (starts.size() > unsettled + 1)
      starts.resize(starts.size() - unsettled);
    else if (unsettled > 0 && trace.steps() < limits::episode_steps / 4)
      starts.clear();
    std::size_t done = 0;
    for (const std::size_t step : starts) {
      const std::size_t end = first_row(run_.rows, trace, step);
      if (step == starts.front() || end <= done || end == run_.rows.size()) continue;
      Cut cut{run_.actor, {run_.rows.begin() + done, run_.rows.begin() + end}};
      pass_on(cut);
      done = end;
    }
    run_.rows.erase(run_.rows.begin(), run_.rows.begin() + done);
    stretch_ = rows_per_stretch + run_.rows.size() * 3 / 2;
  }

  void pass_on(Cut& cut) const {
    if (!splitting_.wants(cut.start())) return;
    const storage::EventPosition first = cut.rows.front().position;
    const storage::EventPosition last = cut.rows.back().position;
    cut.continuous = !dropped_.any({first.time, last.time}, [&](const storage::Provenance& events) {
      return events.first < last && first < events.last;
    });
    splitting_.sink(cut);
  }

  const Splitting& splitting_;
  DroppedEpisodes dropped_;
  Bounds bounds_;
  Cut run_;
  std::size_t stretch_ = rows_per_stretch;  // The size of run at which goals are next sought.
};

}  // namespace

std::unique_ptr<Splitter> make_run_splitter(const Splitting& splitting, LabelCode actor,
                                            DroppedEpisodes dropped) {
  return std::make_unique<RunSplitter>(splitting, actor, std::move(dropped));
}

}  // namespace stemdb::engine::episodes
