#include "query/count/tally.h"

#include <algorithm>

namespace stemdb::query {
namespace {

constexpr std::int64_t unlabelled = INT64_MAX;

// What all the filters on `time` leave. A day or the like, which ends with its last microsecond,
// covers that too.
Span window_of(const Cue& where) {
  Span window{INT64_MIN, INT64_MAX};
  for (const Term& term : where.filters) {
    const auto* interval = std::get_if<Interval>(&term.pattern);
    if (interval == nullptr || term.negated) continue;
    Span own = Span::of(*interval);
    if ((own.to + 1) % 1'000'000 == 0) ++own.to;
    window = {std::max(window.from, own.from), std::min(window.to, own.to)};
  }
  return window;
}

ZoneRules zone_of(const Source& source, const Counting& counting) {
  if (!counting.zone) return source.zone;
  ZoneRules zone{*counting.zone};
  zone.expect_known();
  if (zone.is_simulated() != source.zone.is_simulated())
    refuse("simulated time and dates cannot be converted, and the store's zone is {}",
           source.zone.name());
  return zone;
}

/// The first row after `range.begin` whose cell differs from it, or else `range.end`.
std::size_t end_of_alike(const storage::Column& cells, storage::RowRange range, bool one_each) {
  std::size_t row = range.begin + 1;
  if (one_each) {
    const auto codes = cells.values<storage::LabelCode>(range);
    while (row < range.end && codes[row - range.begin] == codes[0]) ++row;
    return row;
  }
  const auto codes = cells.values<storage::LabelCode>(range.begin);
  while (row < range.end && std::ranges::equal(cells.values<storage::LabelCode>(row), codes)) ++row;
  return row;
}

}  // namespace

Tally::Tally(std::span<const Source> sources, const Counting& counting)
    : has_periods_(counting.per.has_value()),
      calendar_(zone_of(sources[0], counting), counting.per),
      window_(window_of(Cue{}.where(counting.where))),
      key_(counting.by.size() + 1),
      keys_(key_.size()) {
  for (const std::string& name : counting.by) {
    if (std::ranges::count(counting.by, name) > 1) refuse("the count is by '{}' twice", name);
    by_.emplace_back(sources, name, "events are counted by");
  }
  for (const std::string& name : counting.of) {
    if (std::ranges::count(counting.of, name) > 1) refuse("the count is of '{}' twice", name);
    Number& number = of_.emplace_back();
    if (name == "_duration") continue;
    const Channel& channel = sources[0].catalog.schema.channel(name);
    if (channel.value_type() != ValueType::number)
      refuse("'{}' is a {}, but only a number has a least, a mean and a greatest", name,
             name_of(channel.kind));
    number.period = channel.period_of(0);
    for (const Source& source : sources)
      number.columns.push_back(source.catalog.column_of(source.catalog.schema.channel(name)));
  }
}

void Tally::add(std::size_t source, const storage::Rows& rows, storage::RowRange range) {
  source_ = source;
  const bool one_each = std::ranges::all_of(by_, [&](const SharedLabels& by) {
    const storage::Column* cells = by.cells(source, rows);
    return cells == nullptr || cells->all_of_size(range, sizeof(storage::LabelCode));
  });
  while (range.size() != 0) {
    storage::RowRange alike = range;
    for (const SharedLabels& by : by_) {
      if (const storage::Column* cells = by.cells(source, rows))
        alike.end = end_of_alike(*cells, alike, one_each);
    }
    add_alike(rows, alike);
    range.begin = alike.end;
  }
}

void Tally::add_alike(const storage::Rows& rows, storage::RowRange range) {
  Span starts{INT64_MAX, INT64_MIN};
  std::int64_t ends = 0;
  for (std::size_t row = range.begin; row < range.end; ++row) {
    starts = {std::min(starts.from, rows.times[row]), std::max(starts.to, rows.times[row])};
    ends |= rows.ends[row] ^ storage::no_end;
  }
  if (const Span period = calendar_.period_at(starts.from); ends == 0 && starts.to <= period.to) {
    key_.back() = period.from;
    return add_share({rows, range, starts, false});
  }
  for (std::size_t row = range.begin; row < range.end; ++row) add_split(rows, row);
}

// An event that ends as a period begins gives that period nothing. One that began in a period
// before the window gives only its time.
void Tally::add_split(const storage::Rows& rows, std::size_t row) {
  const std::int64_t start = std::max(rows.times[row], window_.from);
  const std::int64_t end = std::max(start, std::min(rows.last_moment(row), window_.to));
  Share share{rows, {row, row + 1}, {start, start}, rows.ends[row] != storage::no_end};
  if (start > rows.times[row] && calendar_.period_at(start).from > rows.times[row]) {
    if (start == end && start == calendar_.period_at(start).from) return;
    share.starting.end = row;
  }
  do {
    const Span period = calendar_.period_at(share.span.to);
    share.span = {share.span.to, std::min(end - 1, period.to) + 1};
    key_.back() = period.from;
    add_share(share);
    share.starting.end = row;
  } while (share.span.to < end);
}

void Tally::add_share(const Share& share, std::size_t depth) {
  if (depth == by_.size()) return add_to(keys_.number(key_), share);
  const auto codes = by_[depth].codes(source_, share.rows, share.starting.begin);
  for (std::size_t i = 0; i < std::max<std::size_t>(codes.size(), 1); ++i) {
    key_[depth] = codes.empty() ? unlabelled : by_[depth].number(source_, codes[i]);
    add_share(share, depth + 1);
  }
}

void Tally::add_to(std::size_t group, const Share& share) {
  if (group == totals_.size()) {
    totals_.emplace_back();
    sums_.resize(totals_.size() * of_.size());
  }
  Total& total = totals_[group];
  total.events += share.starting.size();
  total.span = {std::min(total.span.from, share.span.from), std::max(total.span.to, share.span.to)};
  if (share.lasting) {
    if (group >= coverages_.size()) coverages_.resize(group + 1);
    coverages_[group].add(share.span);
  }
  const storage::Rows& rows = share.rows;
  for (std::size_t i = 0; i < of_.size(); ++i) {
    NumberSum& sum = sums_[group * of_.size() + i];
    if (!of_[i].columns.empty()) {
      for (const double value :
           rows.columns[of_[i].columns[source_]].values<double>(share.starting))
        sum.add(value, of_[i].period);
    } else if (const std::size_t row = share.starting.begin;
               share.lasting && share.starting.size() != 0) {
      sum.add(static_cast<double>(rows.ends[row] - rows.times[row]) / 1e6, 0);
    }
  }
}

Group Tally::group_at(std::size_t group) {
  const auto key = keys_.key(group);
  const Total& total = totals_[group];
  Group made{.events = total.events,
             .first = storage::time_at(total.span.from),
             .last = storage::time_at(total.span.to)};
  for (std::size_t i = 0; i < by_.size(); ++i)
    made.labels.push_back(key[i] == unlabelled ? std::nullopt : std::optional{by_[i].text(key[i])});
  if (has_periods_) made.period = std::max(storage::time_at(key.back()), earliest_time);
  if (group < coverages_.size()) made.covered = coverages_[group].length();
  for (std::size_t i = 0; i < of_.size(); ++i)
    made.of.push_back(sums_[group * of_.size() + i].summary(of_[i].period));
  return made;
}

std::vector<Group> Tally::finish(std::optional<std::size_t> k) {
  const auto precedes = [&](const Group& a, const Group& b) {
    if (k && a.events != b.events) return a.events > b.events;
    for (std::size_t i = 0; i < by_.size(); ++i) {
      const auto& first = a.labels[i];
      const auto& second = b.labels[i];
      if (first == second) continue;
      if (!first || !second) return !second;
      // Nodes go by their numbers.
      return by_[i].is_field() && first->size() != second->size() ? first->size() < second->size()
                                                                  : *first < *second;
    }
    return a.period < b.period;
  };
  const std::size_t most = std::min(k.value_or(SIZE_MAX), totals_.size());
  std::vector<Group> groups;  // A heap with the last on top.
  for (std::size_t group = 0; group < totals_.size() && most != 0; ++group) {
    if (groups.size() == most && totals_[group].events < groups.front().events) continue;
    groups.push_back(group_at(group));
    if (!k) continue;
    std::ranges::push_heap(groups, precedes);
    if (groups.size() <= most) continue;
    std::ranges::pop_heap(groups, precedes);
    groups.pop_back();
  }
  std::ranges::sort(groups, precedes);
  return groups;
}

}  // namespace stemdb::query
