// stemdb episodes watch: what a script makes of a stream, step by step.
#include <limits>
#include <set>
#include <thread>

#include "tools/commands/episodes/subcommands.h"
#include "tools/output/cells.h"
#include "tools/output/console.h"

namespace stemdb::tools::episodes {
namespace {

constexpr std::chrono::milliseconds poll_interval{200};
constexpr std::size_t events_to_catch_up = 10'000;
constexpr Duration follow_interval = std::chrono::minutes{1};

std::vector<std::string> columns_of(const EpisodeLayout& layout) {
  std::vector<std::string> columns{"time", "actor", "symbol"};
  for (std::size_t level = 1; level <= layout.goals.size(); ++level) {
    const std::string goal = "goal" + std::to_string(level);
    columns.insert(columns.end(), {goal, goal + "_p"});
  }
  columns.insert(columns.end(),
                 {"next", "next_p", "surprise", "belief_shift", "uncertainty", "boundary",
                  "new_episode", "next_time", "since", "overdue", "alarm", "reason"});
  return columns;
}

std::vector<Datum> row_of(const Outlook& outlook, Format format, const Zone& zone) {
  std::vector<Datum> row{time_cell(outlook.time, zone, format), datum_of(outlook.actor),
                         datum_of(outlook.symbol)};
  const auto add = [&](const Recalled& belief) {
    row.push_back(datum_of(belief.label));
    row.push_back(rounded(belief.probability, format));
  };
  for (const Outlook::Goal& each : outlook.goals) add(each.goal);
  add(outlook.next);
  for (const double figure :
       {outlook.surprise, outlook.belief_shift, outlook.uncertainty, outlook.boundary}) {
    row.push_back(rounded(figure, format));
  }
  // The estimate is no better than a second, unless the steps are shorter.
  const bool is_soon = outlook.next_time - outlook.time < std::chrono::seconds{10};
  const Time next = is_soon ? outlook.next_time : floor<std::chrono::seconds>(outlook.next_time);
  row.insert(row.end(), {outlook.new_episode, time_cell(next, zone, format),
                         time_cell(outlook.since, zone, format), rounded(outlook.overdue, format),
                         outlook.alarm, outlook.alarm ? Datum{outlook.reason} : Datum{}});
  return row;
}

// Prints a watcher's outlooks for events, and for the times between them.
class Watch {
 public:
  Watch(Watcher watcher, Format format, Zone zone, std::optional<Duration> every)
      : watcher_(std::move(watcher)),
        format_(format),
        zone_(std::move(zone)),
        every_(every),
        printer_(format, columns_of(watcher_.layout())) {}

  /// Takes the last events before `start`, newest first, to know what is going on by then.
  void catch_up(Cursor earlier, Time start) {
    std::vector<Event> events;
    for (const Event& event : earlier) {
      events.push_back(event);
      if (events.size() == events_to_catch_up) break;
    }
    for (auto event = events.rbegin(); event != events.rend(); ++event) watcher_.observe(*event);
    start_ = start;
    if (!events.empty()) due_ = start + every_.value_or(Duration{});
  }

  void observe(const Event& event) {
    try {
      for (const Outlook& outlook : watcher_.observe(event)) {
        if (outlook.time >= start_) add(outlook);
      }
    } catch (const Error& error) {  // It is earlier than its actor's last.
      if (error.code() != ErrorCode::invalid_argument) throw;
    }
    if (!due_) due_ = event.time + every_.value_or(Duration{});
  }

  /// Shows every actor at each multiple of --every before `time`.
  void replay_until(Time time) {
    while (every_ && due_ && *due_ < time) {
      const std::vector<Outlook> outlooks = watcher_.advance(*due_);
      for (const Outlook& outlook : outlooks) add(outlook);
      if (outlooks.empty()) return due_.reset();  // Nobody's episode is going on.
      *due_ += *every_;
    }
  }

  /// Shows every actor if that is due, and otherwise those whose alarm has just gone off.
  void look_at(Time present) {
    const bool is_due = present - last_look_ >= every_.value_or(follow_interval);
    if (is_due) last_look_ = present;
    for (const Outlook& outlook : watcher_.advance(present)) {
      if (is_due || (outlook.alarm && !alarmed_.contains(outlook.actor))) add(outlook);
    }
    due_.reset();
  }

  void finish() { printer_.finish(); }

 private:
  void add(const Outlook& outlook) {
    printer_.add(row_of(outlook, format_, zone_));
    alarmed_.erase(outlook.actor);
    if (outlook.alarm) alarmed_.insert(outlook.actor);
  }

  Watcher watcher_;
  Format format_;
  Zone zone_;
  std::optional<Duration> every_;
  Printer printer_;
  Time start_ = earliest_time;
  std::optional<Time> due_;
  Time last_look_ = earliest_time;
  std::set<std::optional<std::string>> alarmed_;
};

std::optional<Duration> positive_duration(const Arguments& arguments, const char* name) {
  const auto duration = arguments.duration(name);
  if (duration && (*duration <= Duration{} || *duration > latest_time - earliest_time)) {
    throw UsageError(std::string{name} + ": give a time above 0, and under 10,000 years");
  }
  return duration;
}

void run_watch(const Arguments& arguments) {
  const bool follow = arguments.has("--follow");
  const Format format =
      follow && !arguments.has("--format") ? Format::jsonl : format_from(arguments);
  if (follow && format == Format::table) throw UsageError("--follow writes jsonl or csv");
  const auto every = positive_duration(arguments, "--every");
  const Duration false_alarms =
      positive_duration(arguments, "--false-alarms").value_or(std::chrono::weeks{1});
  const Store store = open_to_read(arguments);
  const Zone zone{store.schema()};
  const bool has_clock = store.schema().zone != simulated_zone;
  const Selection selection{period_from(arguments, "--time", zone), where_from(arguments, store)};
  Watch watch{Episodes{store}.watch(script_from(arguments), false_alarms), format, zone, every};
  const auto select = [&](const Selection& which) {
    return as_usage("--where", [&] { return store.select(which); });
  };
  const Time from = selection.interval.from;
  if ((follow || every) && from > earliest_time) {
    const Interval before{std::max(earliest_time, from - std::chrono::days{limits::silent_days}),
                          from - Duration{1}};
    watch.catch_up(select({.interval = before, .where = selection.where, .reverse = true}), from);
  }
  // Events arrive in order of id, which need not be that of time where there are several actors.
  EventId newest = 0;
  for (bool is_replay = true;; is_replay = !has_clock) {
    Selection rest = selection;
    if (newest != 0) rest.where.id(newest + 1, std::numeric_limits<EventId>::max());
    for (const Event& event : select(rest)) {
      newest = std::max(newest, event.id);
      if (event.time < from) continue;
      if (is_replay) watch.replay_until(event.time);
      watch.observe(event);
    }
    if (!follow) break;
    if (has_clock && now() <= selection.interval.to) watch.look_at(now());
    flush_output();
    std::this_thread::sleep_for(poll_interval);
  }
  if (selection.interval.to < latest_time) {
    watch.replay_until(has_clock ? std::min(selection.interval.to, now()) : selection.interval.to);
  }
  watch.finish();
}

}  // namespace

Command watch_command() {
  return {
      .name = "watch",
      .summary = "Follow a stream: its goals, what comes next, and what is surprising",
      .parameters = {store_parameter(), script_option(),
                     time_option("Replay the events that start in it (all)"), where_option(),
                     unless_option(),
                     flag("--follow", "Then wait for new events, and write jsonl by default"),
                     option("--every", "DURATION",
                            "Also show each actor this often between events (1m with --follow)"),
                     option("--false-alarms", "DURATION",
                            "Allow a false alarm this often for each actor (1w)"),
                     format_option()},
      .examples = {"stemdb episodes watch home.stem --time 2013-01-21 --where resident=r1",
                   "stemdb episodes watch home.stem --time today.. --follow"},
      .run = run_watch,
      .notes =
          "Goals are inferred from symbols and times alone. --follow goes by the clock too, and "
          "shows an alarm at once. It passes over events "
          "that are earlier than their actor's last."};
}

}  // namespace stemdb::tools::episodes
