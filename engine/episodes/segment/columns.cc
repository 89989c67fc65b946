// Checks a layout against the schema, and reads the columns that it names.
#include "engine/episodes/segment/columns.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "engine/episodes/segment/bounds.h"

namespace stemdb::engine::episodes {
namespace {

using Bound = EpisodeLayout::Bound;

void check(const EpisodeLayout& layout) {
  require(!layout.observed.empty(), "name the channel or field that is observed");
  require(layout.goals.size() <= limits::goal_levels, "a script has at most {} goal levels",
          limits::goal_levels);
  require(layout.bound == Bound::gap
              ? layout.gap > Duration{} && layout.gap <= latest_time - earliest_time
              : layout.gap == Duration{},
          "episodes that are bounded by a gap, and only they, need one above 0");
  require(layout.bound == Bound::goal ||
              (layout.bound == Bound::channel) != layout.bound_channel.empty(),
          "episodes that are bounded by a channel need its name, and days and gaps take none");
  require(layout.bound != Bound::goal || !layout.goals.empty(),
          "episodes that end with their top goal need a goal channel to learn from");
  require(layout.instance.empty() || !layout.goals.empty(),
          "an instance channel tells repeats of a goal apart, so it needs a goal");
  std::set<std::string> roles{layout.observed};
  auto others = layout.goals;
  if (!layout.actor.empty()) others.push_back(layout.actor);
  for (const std::string& name : others) {
    require(roles.insert(name).second,
            "'{}' is named twice among the observed channel, goals and actor", name);
  }
}

std::optional<LabelColumn> column_if_named(const query::Source& source, const std::string& name) {
  return name.empty() ? std::nullopt : std::optional{LabelColumn{source, name}};
}

}  // namespace

LabelColumn::LabelColumn(const query::Source& source, const std::string& name)
    : number_(source.catalog.column_of(name).value_or(0)) {
  const Schema& schema = source.catalog.schema;
  if (schema.find_field(name) != nullptr) return;
  const Channel& channel = schema.channel(name);
  require(channel.value_type() == ValueType::label,
          "'{}' is a {} channel, and episodes need a symbol channel or a field", name,
          name_of(channel.kind));
  dictionary_ = source.dictionary(number_);
}

LabelCode LabelColumn::code(const storage::Rows& rows, std::size_t row) const {
  const storage::Column& column = rows.columns[number_];
  return column.has(row) ? column.values<LabelCode>(row).front() : no_label;
}

std::optional<LabelCode> LabelColumn::find(const std::string& label) const {
  if (dictionary_) return dictionary_->find(label);
  LabelCode node = no_label;
  const char* end = label.data() + label.size();
  const bool whole = std::from_chars(label.data(), end, node).ptr == end;
  return whole && node != no_label ? std::optional{node} : std::nullopt;
}

std::optional<std::string> LabelColumn::label(LabelCode code) const {
  if (code == no_label) return std::nullopt;
  if (!dictionary_) return std::to_string(code);
  return std::optional<std::string>{dictionary_->texts().find(code)};
}

Columns::Columns(const query::Source& source, EpisodeLayout layout)
    : source_(&source), layout_(std::move(layout)) {
  check(layout_);
  for (const std::string& goal : layout_.goals) variables_.emplace_back(source, goal);
  variables_.emplace_back(source, layout_.observed);
  actor_ = column_if_named(source, layout_.actor);
  instance_ = column_if_named(source, layout_.instance);
  bound_ = column_if_named(source, layout_.bound_channel);
}

void Columns::scan(Interval interval, const std::function<void(const Row&)>& visit) const {
  Row row{.codes = std::vector<LabelCode>(variables())};
  scan_rows(*source_, {interval}, [&](const storage::Rows& rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto code_in = [&](const std::optional<LabelColumn>& column) {
        return column ? column->code(rows, i) : no_label;
      };
      for (std::size_t j = 0; j < variables(); ++j) row.codes[j] = variables_[j].code(rows, i);
      if (std::ranges::min(row.codes) == no_label) continue;
      row.position = {storage::time_at(rows.times[i]), rows.ids[i]};
      row.end.reset();
      if (rows.ends[i] != storage::no_end) row.end = storage::time_at(rows.ends[i]);
      row.actor = code_in(actor_);
      row.instance = code_in(instance_);
      row.bound = code_in(bound_);
      visit(row);
    }
  });
}

std::vector<Row> Columns::rows_of(const storage::Episode& episode) const {
  std::vector<Row> found;
  const Time start = episode.span.from;

  scan({start, episode.events.last.time}, [&](const Row& row) {
    const bool is_carried = layout_.bound == Bound::day && row.position.time < start &&
                            row.lasts_beyond(start) && row.position.id <= episode.events.newest;
    if (row.actor == episode.actor && (is_carried || episode.events.covers(row.position))) {
      found.push_back(row);
    }
  });
  return found;
}

Interval scan_range(const EpisodeLayout& layout, const query::ZoneRules& zone, Interval interval) {
  require(interval.from <= interval.to, "the interval ends before it starts");
  if (layout.bound != Bound::day) return {};
  const auto day_of = [&](Time time) {
    return local_day(zone, std::clamp(time, earliest_time, latest_time));
  };
  return {std::max(earliest_time, day_of(interval.from).from),
          std::min(latest_time, day_of(interval.to).to - Duration{1})};
}

}  // namespace stemdb::engine::episodes
