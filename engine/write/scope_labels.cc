#include "engine/write/scope_labels.h"

#include "engine/values/cells.h"
#include "engine/values/refusal.h"

namespace stemdb::engine {
namespace {

/// `labels` are an event's in the channel.
void expect_room(const Channel& channel, const std::string& own, auto labels) {
  if (labels.empty() || std::ranges::count(labels, own) != 0) return;
  if (channel.value_type() == ValueType::labels) return check_set_size(channel, labels.size() + 1);
  refuse("the event's label of '{}' is not the scope's", channel.name);
}

}  // namespace

void expect_in_scope(const Confinement& scope, const Schema& schema, const Event& event) {
  for (const auto& [name, own] : scope.labels()) {
    const auto given = event.values.find(name);
    if (given == event.values.end()) continue;
    const auto* one = std::get_if<std::string>(&given->second);
    expect_room(schema.channel(name), own,
                one != nullptr ? std::span{one, 1} : std::span{std::get<Labels>(given->second)});
  }
}

void expect_in_scope(const Confinement& scope, const Schema& schema, const Batch& batch) {
  for (const auto& [name, own] : scope.labels()) {
    const auto column = std::ranges::find(batch.columns, name, &BatchColumn::channel);
    if (column == batch.columns.end()) continue;
    const Channel& channel = schema.channel(name);
    std::vector<std::string_view> labels;
    for (std::size_t row = 0, next = 0; row < batch.times.size(); ++row) {
      const std::size_t size = channel.value_type() == ValueType::labels ? column->sizes[row] : 1;
      labels.clear();
      for (std::size_t i = 0; i < size && column->has(row); ++i)
        labels.emplace_back(column->labels[column->codes[next + i]]);
      expect_room(channel, own, std::span{labels});
      next += size;
    }
  }
}

void add_scope_labels(Draft& draft, storage::Rows& rows, std::size_t first) {
  for (const auto& [name, own] : draft.scope().labels()) {
    const std::size_t number = draft.catalog().column_of(draft.catalog().schema.channel(name));
    const storage::LabelCode code = draft.labels(number).intern(own);
    storage::Column& column = rows.columns[number];
    storage::Column labelled;
    std::vector<storage::LabelCode> codes;
    for (std::size_t row = first; row < column.size(); ++row) {
      const auto given = column.values<storage::LabelCode>(row);
      codes.assign(given.begin(), given.end());
      codes.push_back(code);
      push_set(codes, labelled);
    }
    column.truncate(first);
    column.append(labelled, storage::RowRange{0, labelled.size()});
  }
}

}  // namespace stemdb::engine
