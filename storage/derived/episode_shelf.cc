// Ids mostly follow time, so the span of each run of ids is index enough.
#include "storage/derived/episode_shelf.h"

#include <algorithm>

#include "episode_generated.h"
#include "storage/derived/flat_span.h"
#include "storage/records/flat.h"

namespace stemdb::storage {
namespace {

namespace stored = fb::episodes;

constexpr std::uint64_t ids_per_page = 64;

template <class Head>
Interval span_in(const Record& record) {
  return load_span(*head_of<Head>(record).span());
}

bool overlap(Interval left, Interval right) {
  return left.from <= right.to && right.from <= left.to;
}

std::optional<Interval> span_of_page(const Shelf& episodes, std::uint64_t page) {
  std::optional<Interval> all;
  for (EpisodeId id = page * ids_per_page; id < (page + 1) * ids_per_page; ++id) {
    const auto record = episodes.find(id);
    if (!record) continue;
    const Interval span = span_in<stored::Episode>(*record);
    all = all ? Interval{std::min(all->from, span.from), std::max(all->to, span.to)} : span;
  }
  return all;
}

}  // namespace

std::optional<Episode> EpisodeShelf::find(EpisodeId id, std::size_t* bytes) const {
  const auto record = episodes_.find(id);
  if (!record) return std::nullopt;
  Episode episode = decode_episode(*record);
  expect(episode.id == id, "an episode is out of place");
  if (bytes != nullptr) *bytes = record->head().size();
  return episode;
}

void EpisodeShelf::for_each(Interval interval, const Visitor& visitor) const {
  index_.for_each([&](std::uint64_t page, Ref ref) {
    if (!overlap(span_in<stored::Page>(index_.records().get(ref)), interval)) return;
    for (EpisodeId id = page * ids_per_page; id < (page + 1) * ids_per_page; ++id) {
      std::size_t bytes = 0;
      auto episode = find(id, &bytes);
      if (episode && overlap(episode->span, interval)) visitor(std::move(*episode), bytes);
    }
  });
}

void EpisodeShelf::check_index() const {
  std::set<std::uint64_t> pages;
  episodes_.for_each([&](EpisodeId id, Ref /*ref*/) {
    expect(id > 0 && id <= episodes_.counter(), "an episode has an id that was never given out");
    pages.insert(id / ids_per_page);
  });
  index_.for_each([&](std::uint64_t page, Ref /*ref*/) { pages.insert(page); });
  for (const std::uint64_t page : pages) {
    const auto record = index_.find(page);
    expect(record && span_in<stored::Page>(*record) == span_of_page(episodes_, page),
           "the index of episodes does not match them");
  }
}

EpisodeId EpisodeShelfWriter::new_id() {
  episodes_.set_counter(episodes_.counter() + 1);
  return episodes_.counter();
}

void EpisodeShelfWriter::put(const Episode& episode) {
  episodes_.put(episode.id, encode_episode(episode));
  stale_pages_.insert(episode.id / ids_per_page);
}

void EpisodeShelfWriter::erase(EpisodeId id) {
  episodes_.erase(id);
  stale_pages_.insert(id / ids_per_page);
}

void EpisodeShelfWriter::flush() {
  for (const std::uint64_t page : stale_pages_) {
    if (const auto all = span_of_page(episodes_, page)) {
      const stored::Span span = store_span(*all);
      flatbuffers::FlatBufferBuilder builder;
      index_.put(page, finish(builder, stored::CreatePage(builder, &span)));
    } else {
      index_.erase(page);
    }
  }
  stale_pages_.clear();
}

}  // namespace stemdb::storage
