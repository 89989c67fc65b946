#include "query/recall/exclusions.h"

#include <algorithm>

#include "query/source/span.h"
#include "storage/columns/labels.h"

namespace stemdb::query {
namespace {

using storage::LabelColumn;

std::span<const storage::LabelCode> labels_at(const storage::BlockColumn& values, std::size_t row,
                                              Workspace& space) {
  space.cell.truncate(0);
  storage::decode_column(values, {storage::Shape::labels}, {row, row + 1}, space.cell);
  return space.cell.values<storage::LabelCode>(0);
}

}  // namespace

Exclusions::Exclusions(const Source& source, const Cue& cue) {
  if (cue.distinct_channel) {
    const std::string& name = *cue.distinct_channel;
    const Schema& schema = source.catalog.schema;
    if (schema.find_field(name) == nullptr) {
      if (name == "time" || name == "time_of_day" || !schema.channel(name).has_labels())
        refuse("hits can be distinct in a symbol, a set or a field, which '{}' is not", name);
    }
    column_ = source.catalog.column_of(name);
  }
  if (cue.min_gap) {
    if (cue.min_gap->count() < 0) {
      refuse("the gap that keeps hits apart cannot be negative");
    }
    gap_ = std::min(*cue.min_gap, latest_time - earliest_time).count();
  }
}

void Exclusions::keep(const storage::Block& block, std::size_t row, Workspace& space) {
  if (gap_) times_.insert(block.times()[row]);
  if (!column_) return;
  const auto own = labels_at(block.column(*column_), row, space);
  labels_.insert(own.begin(), own.end());
}

// Whether one kept hit is near all times from `first` to `last`.
bool Exclusions::is_near_kept(std::int64_t first, std::int64_t last) const {
  if (!gap_) return false;
  const auto kept = times_.lower_bound(last - *gap_);
  return kept != times_.end() && *kept <= first + *gap_;
}

bool Exclusions::excludes(const storage::Block& block, std::size_t row, Workspace& space) const {
  const std::int64_t time = block.times()[row];
  if (is_near_kept(time, time)) return true;
  if (!column_) return false;
  const auto own = labels_at(block.column(*column_), row, space);
  return std::all_of(own.begin(), own.end(), [&](auto code) { return labels_.contains(code); });
}

bool Exclusions::excludes(const storage::Extent& extent) const {
  return is_near_kept(extent.min_time, extent.max_time);
}

bool Exclusions::reject_rows(const storage::Block& block, Workspace& space) const {
  if (column_ && !reject_labels(block.column(*column_), space)) return false;
  if (!gap_) return true;
  const RowTimes times{block};
  const std::int64_t last = times.start(block.size() - 1);
  for (auto kept = times_.lower_bound(times.start(0) - *gap_);
       kept != times_.end() && *kept <= last + *gap_; ++kept) {
    std::fill(space.losses.begin() + times.first_from(*kept - *gap_),
              space.losses.begin() + times.first_from(*kept + *gap_ + 1), rejected);
  }
  return true;
}

bool Exclusions::reject_labels(const storage::BlockColumn& values, Workspace& space) const {
  if (values.presence().none()) return false;
  const LabelColumn column{values};
  // By local code, the loss of a row that has only this label.
  std::vector<std::uint16_t>& loss_of = space.labels;
  loss_of.assign(LabelColumn::first_label, 0);
  loss_of[LabelColumn::vacant] = rejected;
  for (const auto code : column.labels()) loss_of.push_back(labels_.contains(code) ? rejected : 0);
  if (std::find(loss_of.begin() + LabelColumn::first_label, loss_of.end(), 0) == loss_of.end()) {
    return false;
  }
  std::fill_n(space.losses.begin(), values.rows(), rejected);
  for (std::size_t plane = 0; plane < column.plane_count(); ++plane) {
    column.plane(plane).for_each(0, values.rows(), [&](std::size_t row, std::size_t local) {
      storage::expect(local < loss_of.size(), "a column of labels is malformed");
      space.losses[row] &= loss_of[local];
    });
  }
  return true;
}

}  // namespace stemdb::query
