#include "engine/episodes/store/dropped_tally.h"

#include <algorithm>
#include <iterator>

namespace stemdb::engine::episodes {
namespace {

// Where no actor tells a subject's events apart, this many groups do, by their other labels.
constexpr std::size_t groups_without_actor = 32;
// A tally of this many splits no subject further, lest it keep the events all over again.
constexpr std::size_t groups_before_thrift = 1024;
// A large set would otherwise be kept once for each of its labels.
constexpr std::size_t most_shared = 32;
constexpr std::size_t bytes_per_group = 56;

storage::ShelfId tally_shelf(std::uint32_t column) {
  return {storage::ShelfKind::dropped, static_cast<std::uint16_t>(column)};
}

std::size_t count_common(const std::vector<ColumnCode>& some, const std::vector<ColumnCode>& all) {
  return std::ranges::count_if(
      some, [&](const ColumnCode& label) { return std::ranges::binary_search(all, label); });
}

void merge_into(DroppedGroup& group, const DroppedGroup& other) {
  group.events += other.events;
  const auto cover = [](Interval& span, Interval more) {
    span = {std::min(span.from, more.from), std::max(span.to, more.to)};
  };
  cover(group.starts, other.starts);
  cover(group.ends, other.ends);
  group.exact = group.exact && other.exact && group.shared == other.shared;
  std::erase_if(group.shared, [&](const ColumnCode& label) {
    return !std::ranges::binary_search(other.shared, label);
  });
}

}  // namespace

DroppedGroup outline_of(const storage::Episode& episode, const Columns& columns) {
  const Interval starts{episode.events.first.time, episode.events.last.time};
  DroppedGroup outline{{storage::episode_column, 0}, episode.actor, 0, starts, starts};
  if (const auto& actor = columns.actor(); actor && episode.actor != no_label) {
    outline.shared = {{static_cast<std::uint32_t>(actor->number()), episode.actor}};
  }
  return outline;
}

void for_each_dropped(const query::Source& source, std::uint32_t column,
                      const std::function<void(DroppedGroup)>& visit) {
  source.shelf(tally_shelf(column)).for_each([&](std::uint64_t /*page*/, storage::Ref ref) {
    for (DroppedGroup& group :
         storage::decode_dropped(source.records.get(ref), column, source.catalog.layout.size())) {
      visit(std::move(group));
    }
  });
}

void for_each_dropped(const query::Source& source, const std::function<void(DroppedGroup)>& visit) {
  for (const auto& [id, root] : source.root.shelves) {
    if (id.kind == storage::ShelfKind::dropped) for_each_dropped(source, id.column, visit);
  }
}

TalliedColumns::TalliedColumns(EpisodeReader& reader, const Columns& columns) {
  const storage::Catalog& catalog = reader.source().catalog;
  for (std::uint32_t column = 0; column < catalog.layout.size(); ++column) {
    if (catalog.layout[column].shape == storage::Shape::labels) labels.push_back(column);
  }
  subjects.insert(catalog.field_columns.begin(), catalog.field_columns.end());
  for (const Field& field : catalog.schema.fields) {
    for (const std::string& name : field.channels) {
      if (const auto column = catalog.column_of(name)) subjects.insert(*column);
    }
  }
  for (const ScriptVersion version : reader.versions()) {
    const Columns& learned = reader.script(version).columns;
    for (std::size_t i = 0; i < learned.variables(); ++i) {
      subjects.insert(learned.variable(i).number());
    }
  }
  if (const auto& column = columns.actor()) actor = column->number();
}

DroppedTally::DroppedTally(EpisodeReader& reader) {
  for_each_dropped(reader.source(), [this](DroppedGroup group) { add(std::move(group)); });
  changed_.clear();
  if (groups_.empty()) assume_from_episodes(reader);
}

void DroppedTally::assume_from_episodes(EpisodeReader& reader) {
  reader.episodes().for_each({}, [&](const storage::Episode& episode, std::size_t /*bytes*/) {
    if (!episode.events_dropped) return;
    const BoundScript& script = reader.script_of(episode);
    DroppedGroup possible = outline_of(episode, script.columns);
    const auto assume = [&](std::size_t variable, LabelCode code) {
      const LabelColumn& column = script.columns.variable(variable);
      possible.subject = {static_cast<std::uint32_t>(column.number()), code};
      if (groups_.contains({possible.subject, possible.actor}) || column.label(code)) {
        count(possible, 1);
      }
    };
    const auto& alphabets = script.memory.script().alphabets;
    for (std::size_t variable = 0; variable < alphabets.size(); ++variable) {
      for (const LabelCode code : std::span{alphabets[variable]}.subspan(1)) assume(variable, code);
    }
    for (const Mem& mem : episode.mems) assume(mem.variable, mem.code);
  });
}

void DroppedTally::add(DroppedGroup group) {
  touch(group.subject);
  ++group_count_;
  groups_[{group.subject, group.actor}].push_back(std::move(group));
}

void DroppedTally::add(const storage::Rows& rows, std::size_t row, EpisodeId episode,
                       const TalliedColumns& columns) {
  const Time start = storage::time_at(rows.times[row]);
  const Time end = storage::time_at(rows.last_moment(row));
  DroppedGroup event{{}, no_label, 1, {start, start}, {end, end}, {}, true};
  std::vector<ColumnCode> subjects;
  for (const std::uint32_t column : columns.labels) {
    const auto codes = rows.columns[column].values<LabelCode>(row);
    if (column == columns.actor && !codes.empty()) event.actor = codes.front();
    event.exact = event.exact && codes.size() <= most_shared;
    for (const LabelCode code : codes) {
      if (codes.size() <= most_shared) event.shared.push_back({column, code});
      if (columns.subjects.contains(column)) subjects.push_back({column, code});
    }
  }
  std::ranges::sort(event.shared);
  for (const ColumnCode subject : subjects) {
    event.subject = subject;
    count(event, columns.actor ? 1 : groups_without_actor);
  }
  if (episode >= no_label) return;
  event.subject = {storage::episode_column, static_cast<LabelCode>(episode)};
  count(event, 1);
}

// Once there is no room for another group, the event joins the one that shares the most with it.
void DroppedTally::count(const DroppedGroup& event, std::size_t most_groups) {
  touch(event.subject);
  std::vector<DroppedGroup>& groups = groups_[{event.subject, event.actor}];
  auto chosen = std::ranges::find(groups, event.shared, &DroppedGroup::shared);
  if (chosen == groups.end()) {
    if (groups.empty() || (groups.size() < most_groups && group_count_ < groups_before_thrift)) {
      return add(event);
    }
    chosen = std::ranges::max_element(groups, {}, [&](const DroppedGroup& group) {
      return std::pair{count_common(group.shared, event.shared), -std::ssize(group.shared)};
    });
  }
  merge_into(*chosen, event);
}

void DroppedTally::touch(ColumnCode subject) {
  subject.code -= subject.code % storage::dropped_codes_per_page;
  changed_.insert(subject);
}

void DroppedTally::for_each(const std::function<void(const DroppedGroup&)>& visit) const {
  for (const auto& [key, groups] : groups_) std::ranges::for_each(groups, std::cref(visit));
}

void DroppedTally::remove_if(const std::function<bool(const DroppedGroup&)>& goes) {
  for (auto& [key, groups] : groups_) {
    if (std::erase_if(groups, std::cref(goes)) != 0) touch(key.first);
  }
}

std::size_t DroppedTally::bytes() const {
  std::size_t total = 0;
  for_each([&](const DroppedGroup& group) {
    total += bytes_per_group + group.shared.size() * sizeof(ColumnCode);
  });
  return total;
}

void DroppedTally::save(Draft& draft) const {
  for (const ColumnCode start : changed_) {
    const std::uint64_t number = start.code / storage::dropped_codes_per_page;
    std::vector<DroppedGroup> page;
    for (auto entry = groups_.lower_bound({start, 0}); entry != groups_.end(); ++entry) {
      const ColumnCode subject = entry->first.first;
      if (subject.column != start.column ||
          subject.code / storage::dropped_codes_per_page != number) {
        break;
      }
      std::ranges::copy(entry->second, std::back_inserter(page));
    }
    storage::ShelfWriter& shelf = draft.shelf(tally_shelf(start.column));
    if (page.empty()) {
      shelf.erase(number);
    } else {
      shelf.put(number, storage::encode_dropped(page));
    }
    draft.checkpoint();
  }
}

}  // namespace stemdb::engine::episodes
