#include "storage/derived/dropped_records.h"

#include <algorithm>

#include "episode_generated.h"
#include "storage/derived/flat_span.h"
#include "storage/records/flat.h"

namespace stemdb::storage {

Bytes encode_dropped(std::span<const DroppedGroup> groups) {
  std::vector<fb::episodes::DroppedGroup> stored;
  std::vector<fb::episodes::ColumnCode> shared;
  for (const DroppedGroup& group : groups) {
    for (const ColumnCode& label : group.shared) shared.emplace_back(label.column, label.code);
    stored.emplace_back(store_span(group.starts), store_span(group.ends), group.events,
                        group.subject.code, group.actor, shared.size(), group.exact);
  }
  flatbuffers::FlatBufferBuilder builder;
  return copy_of(finish(builder, fb::episodes::CreateDroppedPageDirect(builder, &stored, &shared)));
}

std::vector<DroppedGroup> decode_dropped(const Record& record, std::uint32_t column,
                                         std::size_t column_count) {
  constexpr const char* bad_page = "a tally of dropped events is malformed";
  expect(column < column_count || column == episode_column, bad_page);
  const auto& page = head_of<fb::episodes::DroppedPage>(record);
  const auto shared = span_of(page.shared());
  std::vector<DroppedGroup> groups;
  std::size_t next = 0;
  for (const auto& stored : span_of(page.groups())) {
    DroppedGroup group{{column, stored.code()},
                       stored.actor(),
                       stored.events(),
                       load_span(stored.starts()),
                       load_span(stored.ends())};
    group.exact = stored.exact();
    expect(stored.shared_end() <= shared.size() && group.starts.from <= group.starts.to, bad_page);
    for (; next < stored.shared_end(); ++next) {
      expect(shared[next].column() < column_count, bad_page);
      group.shared.push_back({shared[next].column(), shared[next].code()});
    }
    expect(std::ranges::is_sorted(group.shared), bad_page);
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace stemdb::storage
