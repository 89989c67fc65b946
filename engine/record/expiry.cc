#include "engine/record/expiry.h"

#include <cmath>

#include "engine/episodes/store/operations.h"
#include "engine/read/access.h"
#include "engine/store/transaction.h"
#include "engine/upkeep/deletion.h"

namespace stemdb::engine {
namespace {

constexpr std::uint64_t least_max_size = 1'000'000;
// Shares of max_size. The rest is for pages that await reuse, and gaps between them.
constexpr double size_that_is_too_large = 0.7;
constexpr double size_to_reach = 0.6;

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

// Those of the first eighth of the episodes whose events have gone.
std::optional<Selection> oldest_episodes(const std::shared_ptr<const View>& view) {
  std::vector<Time> ends;
  episodes::EpisodeReader{view}.episodes().for_each(
      {}, [&](const storage::Episode& episode, std::size_t /*bytes*/) {
        if (episode.events_dropped) ends.push_back(episode.span.to);
      });
  if (ends.empty()) return std::nullopt;
  std::ranges::sort(ends);
  return Selection{{.to = ends[ends.size() / 8]}};
}

bool is_mostly_events(const Reader& reader, std::uint64_t live_bytes) {
  std::uint64_t bytes = 0;
  for (const ChannelInfo& channel : reader.info().channels) bytes += channel.bytes;
  return 2 * bytes >= live_bytes;
}

}  // namespace

Expiry::Expiry(const Database& database, const Retention& retention)
    : database_(database), retention_(retention) {
  if (retention.max_age &&
      (*retention.max_age <= Duration{} || *retention.max_age > latest_time - earliest_time))
    refuse("the greatest age must be above 0, and under 10,000 years");
  if (retention.max_size && *retention.max_size < least_max_size)
    refuse("the greatest size must be at least {} bytes", least_max_size);
  if ((retention.max_size || retention.keep_episodes) && !database.scope().is_whole())
    refuse(
        "the file and its episodes belong to the whole store, so a scope can be kept only by age");
  if (!retention.keep_episodes) return;
  if (!retention.max_age && !retention.max_size)
    refuse("keeping episodes needs a greatest age or size; without one, all events stay");
  if (episodes::EpisodeReader{database.view()}.versions().empty())
    refuse("keeping episodes needs a script, and the store has none; learn one first");
}

// Going by the events and not by the clock, a wrong clock or a wrong event alone deletes nothing.
std::optional<Time> Expiry::age_limit() const {
  if (!retention_.max_age) return std::nullopt;
  const auto view = database_.view();
  Selection newest_first = times_only({.to = now()});
  newest_first.reverse = true;
  const auto newest = Access::snapshot(view).select(newest_first).next();
  if (!newest) return std::nullopt;
  const Time limit = newest->time - *retention_.max_age;
  if (storage::time_at(view->source().table.extent().min_time) >= limit) return std::nullopt;
  if (last_age_limit_ && abs(limit - *last_age_limit_) < expiry_step(*retention_.max_age))
    return std::nullopt;
  return limit - Duration{1};
}

bool Expiry::is_too_large() const {
  if (!retention_.max_size) return false;
  const std::uint64_t live = database_.medium().live_bytes();
  return live > irreducible_bytes_ &&
         static_cast<double>(live) >
             size_that_is_too_large * static_cast<double>(*retention_.max_size);
}

bool Expiry::is_due() const { return is_too_large() || age_limit(); }

std::uint64_t Expiry::run(Writer& writer) {
  const auto limit = age_limit();
  Deleted deleted;
  if (limit) {
    deleted = expire(
        writer, {{.to = *limit}, Cue{}.unless(Cue{}.during(*limit + Duration{1}, latest_time))});
  } else if (is_too_large()) {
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
  const std::uint64_t live = database_.medium().live_bytes();
  if (!is_mostly_events(before, live)) {
    if (const auto old = oldest_episodes(view)) {
      if (Deleted deleted = delete_events(writer, {.selection = old}); !deleted.empty())
        return deleted;
    }
  }
  if (before.size() == 0) return {};
  const double excess =
      1 - size_to_reach * static_cast<double>(*retention_.max_size) / static_cast<double>(live);
  const Deletion oldest =
      oldest_events(before, std::ceil(excess * static_cast<double>(before.size())));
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
  // What is left before the unfinished episodes belongs to none.
  Deleted deleted;
  if (retired.unfinished_from > earliest_time) {
    old.interval.to = std::min(old.interval.to, retired.unfinished_from - Duration{1});
    deleted = upkeep::delete_stored_events(writer, {.selection = old});
  }
  deleted.events += retired.events;
  return deleted;
}

}  // namespace stemdb::engine
