// Walks an actor's calendar, and carries across each midnight the events that go on.
#include "engine/episodes/segment/bounds.h"
#include "engine/episodes/segment/splitter.h"

namespace stemdb::engine::episodes {
namespace {

class DaySplitter final : public Splitter {
 public:
  DaySplitter(const Splitting& splitting, LabelCode actor, DroppedEpisodes dropped)
      : splitting_(splitting), dropped_(std::move(dropped)), cut_{.actor = actor} {}

  void add(const Row& row) override {
    const Time time = row.position.time;
    if (!day_ || time >= day_->to) move_on(day_of(time));
    const bool is_dropped = dropped_.cover(row.position);
    if (row.lasts_beyond(day_->to)) open_.push_back(row);
    if (!is_dropped && splitting_.wanted.from < day_->to && day_->from <= splitting_.wanted.to) {
      cut_.rows.push_back(row);
    }
  }

  void finish() override { move_on(std::nullopt); }

 private:
  [[nodiscard]] Interval day_of(Time time) const { return local_day(splitting_.zone, time); }

  // Goes through the days before `target`, which has the next event.
  void move_on(std::optional<Interval> target) {
    while (true) {
      std::optional<Interval> next = target;  // The next day that has or had events.
      const auto dropped = dropped_.next_start(day_ ? day_->to : Time::min());
      if (dropped && (!target || *dropped < target->from)) next = day_of(*dropped);
      const bool goes_on = next && is_near(next->from);
      if (day_) {
        cut_.is_last = !target;
        pass_on(goes_on);
        fill_until(next ? next->from : latest_time, goes_on);
      }
      if (!next) return;
      enter(*next, goes_on);
      if (next == target) return;
    }
  }

  // Half a day of slack allows for clock changes.
  [[nodiscard]] bool is_near(Time midnight) const {
    return day_ && midnight - day_->from < longest_silence + std::chrono::hours{12};
  }

  // The days in which no event starts.
  void fill_until(Time end, bool goes_on) {
    const Time active = day_->from;
    end = std::min({end, splitting_.present, splitting_.wanted.to + Duration{1}});
    while (day_->to < end && day_->to - active <= std::chrono::days{limits::carried_days}) {
      enter(day_of(day_->to), true);
      if (cut_.is_silent() && !goes_on) return;
      pass_on(goes_on);
    }
  }

  void enter(Interval day, bool follows) {
    day_ = day;
    follows_ = follows;
    is_dropped_day_ = dropped_.any({day.from, day.to - Duration{1}},
                                   [](const storage::Provenance& /*events*/) { return true; });
    std::erase_if(open_, [&](const Row& row) { return !row.lasts_beyond(day.from); });
    cut_.rows.clear();
    cut_.carried = is_dropped_day_ ? std::vector<Row>{} : open_;
  }

  void pass_on(bool goes_on) {
    if (is_dropped_day_ && cut_.rows.empty()) return;
    if (cut_.is_silent() && dropped_.outlasts(day_->from)) return;
    const Interval day{std::max(day_->from, earliest_time), std::min(day_->to, latest_time)};
    cut_.continuous = !is_dropped_day_;
    cut_.deadline = day_->to - Duration{1};
    cut_.day = cut_.continuous ? std::optional{Trace::Day{day, day}} : std::nullopt;
    if (!splitting_.wants(cut_.start())) return;
    if (cut_.day) cut_.day->logged = logged_part(day, goes_on);
    splitting_.sink(cut_);
  }

  // Nothing is known of the time before an actor's first event, or after the store's last. Of an
  // actor who is there for just this day, only their own events tell.
  [[nodiscard]] Interval logged_part(Interval day, bool goes_on) const {
    Time end = follows_ ? splitting_.log_end : cut_.start();
    for (const auto* part : {&cut_.rows, &cut_.carried}) {
      for (const Row& row : *part) end = std::max(end, row.end.value_or(row.position.time));
    }
    return {follows_ ? day.from : cut_.start(), goes_on ? day.to : std::min(end, day.to)};
  }

  const Splitting& splitting_;
  DroppedEpisodes dropped_;
  Cut cut_;
  std::optional<Interval> day_;
  bool is_dropped_day_ = false;
  bool follows_ = false;   // The actor's history began before the day.
  std::vector<Row> open_;  // Those that last beyond the day in which they start.
};

}  // namespace

std::unique_ptr<Splitter> make_day_splitter(const Splitting& splitting, LabelCode actor,
                                            DroppedEpisodes dropped) {
  return std::make_unique<DaySplitter>(splitting, actor, std::move(dropped));
}

}  // namespace stemdb::engine::episodes
