#include "engine/record/expiry.h"

#include <cmath>

#include "engine/episodes/store/operations.h"
#include "engine/read/access.h"
#include "engine/store/transaction.h"
#include "engine/upkeep/deletion.h"

namespace stemdb::engine {
namespace {

constexpr std::uint64_t least_max_size = 1'000'000;
constexpr double share_after_making_room = 0.9;
constexpr std::uint64_t least_blocks = 512;
constexpr std::uint64_t least_block_weight = 16 << 10;

// The rest of a file is pages that await reuse, and gaps between records. If those still make it
// grow towards its limit, it holds less. A file that is far past the limit has gaps enough.
double usable_share(double file_fullness) {
  return file_fullness > 1.25 ? 0.6 : std::clamp(0.6 - 1.5 * (file_fullness - 0.8), 0.35, 0.6);
}

// A deletion reads the keys of the whole store, so events go in steps.
Duration expiry_step(Duration max_age) {
  return std::min<Duration>(max_age / 16, std::chrono::hours{1});
}

Selection times_only(Interval interval = {}) {
  return {.interval = interval, .channels = std::vector<std::string>{}};
}

// The first `count` events, or all of them, by their last time or else their ids.
Deletion oldest_events(const Reader& reader, std::uint64_t count) {
  Cursor cursor = reader.select(times_only());
  Batch batch;
  std::optional<Time> first;
  Time last = latest_time;
  for (std::uint64_t left = count;
       left > 0 && cursor.next(batch, std::min<std::uint64_t>(left, 65536));
       left -= batch.times.size()) {
    first = first.value_or(batch.times.front());
    last = batch.times.back();
  }
  // Any number of later events may share the last time.
  if (first != last) return {.selection = Selection{{.to = last - Duration{1}}}};
  return {.ids = reader.select(times_only()).next_batch(count).ids};
}

std::uint64_t bytes_in_blocks(std::shared_ptr<const View> view) {
  std::uint64_t bytes = 0;
  for (const ChannelInfo& channel : Access::snapshot(std::move(view)).info().channels)
    bytes += channel.bytes;
  return bytes;
}

// The clock and the events must agree that time has passed.
std::optional<Time> newest_until_now(std::shared_ptr<const View> view) {
  Selection newest_first = times_only({.to = now()});
  newest_first.reverse = true;
  const auto newest = Access::snapshot(std::move(view)).select(newest_first).next();
  return newest ? std::optional{newest->time} : std::nullopt;
}

// With no clock, it is the time of the event appended last. That could be wrong, so the one
// before it must be there, and agree.
std::optional<Time> simulation_reached(const View& view, Duration leap) {
  const Snapshot whole = Access::snapshot(view.within({}));
  const auto last = whole.get(view.source().table.extent().max_id);
  const auto before = last ? whole.get(last->id - 1) : std::nullopt;
  if (!before) return std::nullopt;
  return last->time - before->time > leap ? before->time : last->time;
}

// The first eighth of the episodes whose events have gone, if those take more room than the events.
// It stops short of any that is pinned.
std::optional<Selection> excess_episodes(const std::shared_ptr<const View>& view) {
  std::vector<Interval> spans;
  std::vector<Interval> pinned;
  std::uint64_t bytes = bytes_in_blocks(view->of(storage::TableId::mems));
  const Time first_event = storage::time_at(view->source().table.extent().min_time);
  episodes::EpisodeReader{view}.episodes().for_each(
      {}, [&](const storage::Episode& episode, std::size_t own_bytes) {
        if (episode.pinned) return pinned.push_back(episode.span);
        const bool is_old_silence = episode.is_silent() && episode.span.to <= first_event;
        if (!episode.events_dropped && !is_old_silence) return;
        spans.push_back(episode.span);
        bytes += own_bytes;
      });
  const auto meets_pinned = [&](Interval span) {
    return std::ranges::any_of(
        pinned, [&](Interval each) { return each.from <= span.to && span.from <= each.to; });
  };
  std::erase_if(spans, meets_pinned);
  if (spans.empty() || bytes < bytes_in_blocks(view)) return std::nullopt;
  std::ranges::sort(spans, {}, &Interval::from);
  Interval going = spans.front();
  for (const Interval span : std::span{spans}.first(spans.size() / 8)) {
    if (meets_pinned({going.from, span.to})) break;
    going.to = std::max(going.to, span.to);
  }
  return Selection{going};
}

}  // namespace

Expiry::Expiry(const Database& database, const Retention& retention)
    : database_(database), retention_(retention) {
  if (retention.max_age &&
      (*retention.max_age <= Duration{} || *retention.max_age > latest_time - earliest_time))
    refuse("the max age must be above 0, and under 10,000 years");
  if (retention.max_size && *retention.max_size < least_max_size)
    refuse("the max size must be at least {} bytes", least_max_size);
  if ((retention.max_size || retention.keep_episodes) && !database.scope().is_whole())
    refuse(
        "the file and its episodes belong to the whole store, so a scope can be kept only by age");
  if (!retention.keep_episodes) return;
  if (!retention.max_age && !retention.max_size)
    refuse("keeping episodes needs a max age or a max size; without one, all events stay");
  if (episodes::EpisodeReader{database.view()}.versions().empty())
    refuse("keeping episodes needs a script, and the store has none; learn one first");
}

std::optional<Time> Expiry::age_limit() const {
  if (!retention_.max_age) return std::nullopt;
  const auto view = database_.view();
  const auto reached = view->source().zone.is_simulated()
                           ? simulation_reached(*view, *retention_.max_age)
                           : newest_until_now(view);
  if (!reached) return std::nullopt;
  const Time limit = *reached - *retention_.max_age;
  if (storage::time_at(view->source().table.extent().min_time) >= limit) return std::nullopt;
  if (last_age_limit_ && abs(limit - *last_age_limit_) < expiry_step(*retention_.max_age))
    return std::nullopt;
  return limit - Duration{1};
}

double Expiry::excess() const {
  const std::uint64_t live = database_.medium().live_bytes();
  if (!retention_.max_size || live <= irreducible_bytes_) return 0;
  const auto most = static_cast<double>(*retention_.max_size);
  const storage::File* file = database_.medium().file();
  const double usable =
      most * (file != nullptr ? usable_share(static_cast<double>(file->size()) / most) : 1);
  if (static_cast<double>(live) <= usable) return 0;
  return 1 - share_after_making_room * usable / static_cast<double>(live);
}

std::size_t Expiry::max_block_weight() const {
  return std::max<std::uint64_t>(retention_.max_size.value_or(SIZE_MAX) / least_blocks,
                                 least_block_weight);
}

bool Expiry::is_due() const { return excess() > 0 || age_limit(); }

std::uint64_t Expiry::run(Writer& writer) {
  const auto limit = age_limit();
  Deleted deleted;
  if (limit) {
    deleted = expire(
        writer, {{.to = *limit}, Cue{}.unless(Cue{}.during(*limit + Duration{1}, latest_time))});
  } else if (excess() > 0) {
    deleted = make_room(writer);
    if (deleted.empty()) irreducible_bytes_ = database_.medium().live_bytes();
  }
  if (!deleted.empty()) writer.commit();
  if (limit) last_age_limit_ = *limit + Duration{1};
  return deleted.events;
}

Deleted Expiry::make_room(Writer& writer) const {
  const auto view = database_.view();
  const Snapshot before = Access::snapshot(view);
  if (const auto old = excess_episodes(view)) {
    if (Deleted deleted = delete_events(writer, {.selection = old}); !deleted.empty())
      return deleted;
  }
  if (before.size() == 0) return {};
  const Deletion oldest =
      oldest_events(before, std::ceil(excess() * static_cast<double>(before.size())));
  if (oldest.selection && retention_.keep_episodes) {
    if (Deleted deleted = expire(writer, *oldest.selection); !deleted.empty()) return deleted;
  }
  return upkeep::delete_stored_events(writer, oldest);
}

Deleted Expiry::expire(Writer& writer, Selection old) const {
  if (!retention_.keep_episodes) return delete_events(writer, {.selection = old});
  const episodes::Retirement retired = Access::transaction(writer).change([&](Draft& draft) {
    episodes::EpisodeReader reader{draft.view()};
    episodes::EpisodeWriter changes{&draft};
    const auto done = episodes::retire(reader, changes, old.interval.to);
    changes.flush();
    return done;
  });
  // What is left before the unfinished episodes belongs to none. One that never ends cannot be
  // kept.
  const Duration longest =
      std::max<Duration>(retention_.max_age.value_or(Duration{}), std::chrono::weeks{1});
  old.interval.to =
      std::clamp(retired.unfinished_from - Duration{1}, old.interval.to - longest, old.interval.to);
  Deleted deleted;
  if (old.interval.to >= earliest_time)
    deleted = upkeep::delete_stored_events(writer, {.selection = old});
  deleted.events += retired.events;
  return deleted;
}

}  // namespace stemdb::engine
