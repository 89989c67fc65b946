#include "engine/upkeep/derived/episodes/group_filter.h"

#include <algorithm>

#include "engine/episodes/segment/columns.h"

namespace stemdb::engine::upkeep {

using storage::DroppedGroup;
using storage::LabelCode;

GroupFilter::GroupFilter(const query::Source& source, const Selection& selection)
    : interval_(selection.interval) {
  for (const Term& term : selection.where.terms) add(source, term);
  for (const Term& term : selection.where.filters) add(source, term);
}

void GroupFilter::add(const query::Source& source, const Term& term) {
  if (term.negated) {
    opposites_.emplace_back(source, Selection{.where = Cue{}.add({term.channel, term.pattern})});
    return;
  }
  if (const auto* span = std::get_if<Interval>(&term.pattern)) {
    interval_ = {std::max(interval_.from, span->from), std::min(interval_.to, span->to)};
    return;
  }
  const auto column = source.catalog.column_of(term.channel);
  if (!column || source.catalog.layout[*column].shape != storage::Shape::labels) {
    has_other_terms_ = true;
    return;
  }
  const Channel* channel = source.catalog.schema.find_channel(term.channel);
  LabelFilter filter{static_cast<std::uint32_t>(*column),
                     channel != nullptr && channel->value_type() == ValueType::labels};
  const auto code_of = [&](const std::string& label) {
    return (channel != nullptr ? source.dictionary(*column).find(label)
                               : episodes::LabelColumn{source, term.channel}.find(label))
        .value_or(storage::no_label);
  };
  if (const auto* labels = std::get_if<LabelTerm>(&term.pattern)) {
    std::ranges::transform(labels->wanted, std::back_inserter(filter.wanted), code_of);
    std::ranges::transform(labels->unwanted, std::back_inserter(filter.unwanted), code_of);
  }
  labels_.push_back(std::move(filter));
}

Taken GroupFilter::LabelFilter::takes(const DroppedGroup& group) const {
  const auto in_column = [&](storage::ColumnCode label) { return label.column == column; };
  const auto all_have = [&](LabelCode code) {
    const storage::ColumnCode label{column, code};
    return label == group.subject || std::ranges::binary_search(group.shared, label);
  };
  const bool present = in_column(group.subject) || std::ranges::any_of(group.shared, in_column);
  const bool known = group.exact || (present && !is_set);
  if (std::ranges::any_of(unwanted, all_have)) return Taken::none;
  // An empty set is a value, but leaves no trace in a group.
  if (is_set && !present && wanted.empty()) return Taken::perhaps_some;
  const bool has_wanted = is_set || wanted.empty() ? std::ranges::all_of(wanted, all_have)
                                                   : std::ranges::any_of(wanted, all_have);
  if (present && has_wanted && (known || unwanted.empty())) return Taken::all;
  return known ? Taken::none : Taken::perhaps_some;
}

Taken GroupFilter::takes(const DroppedGroup& group) const {
  if (group.ends.to < interval_.from || interval_.to < group.starts.from) return Taken::none;
  const bool covered = interval_.from <= group.ends.from && group.starts.to <= interval_.to;
  Taken taken = covered && !has_other_terms_ ? Taken::all : Taken::perhaps_some;
  for (const LabelFilter& filter : labels_) taken = std::min(taken, filter.takes(group));
  for (const GroupFilter& opposite : opposites_) {
    const Taken spared = opposite.takes(group);
    if (spared != Taken::none) taken = std::min(taken, spared == Taken::all ? Taken::none : spared);
  }
  return taken;
}

}  // namespace stemdb::engine::upkeep
