#include "query/recall/exclusions.h"

#include <algorithm>

#include "query/source/label_source.h"
#include "storage/columns/labels.h"

namespace stemdb::query {

using storage::LabelColumn;

std::span<const storage::LabelCode> labels_at(const storage::BlockColumn& values, std::size_t row,
                                              Workspace& space) {
  space.cell.truncate(0);
  storage::decode_column(values, {storage::Shape::labels}, {row, row + 1}, space.cell);
  return space.cell.values<storage::LabelCode>(0);
}

Exclusions::Exclusions(const Source& source, const Cue& cue, const Exclusions* sharing) {
  if (cue.distinct_channel)
    column_ = LabelSource{source, *cue.distinct_channel, "hits can be distinct in"}.column();
  if (!cue.min_gap) return;
  gap_ = checked_gap(*cue.min_gap, "the gap that keeps hits apart");
  times_ = sharing != nullptr ? sharing->times_ : std::make_shared<std::set<std::int64_t>>();
}

void Exclusions::keep(const storage::Block& block, std::size_t row, Workspace& space) {
  if (gap_) times_->insert(block.times()[row]);
  if (!column_) return;
  const auto own = labels_at(block.column(*column_), row, space);
  labels_.insert(own.begin(), own.end());
}

void Exclusions::keep_label(const Source& source, std::string_view label) {
  if (const auto code = column_ ? source.dictionary(*column_).find(label) : std::nullopt)
    labels_.insert(*code);
}

// Whether one kept hit is near all times from `first` to `last`.
bool Exclusions::is_near_kept(std::int64_t first, std::int64_t last) const {
  if (!gap_) return false;
  const auto kept = times_->lower_bound(last - *gap_);
  return kept != times_->end() && *kept <= first + *gap_;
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

// Whether a kept hit is near any of those times.
bool Exclusions::meets_kept(Span starts) const {
  if (!gap_) return false;
  const auto kept = times_->lower_bound(starts.from - *gap_);
  return kept != times_->end() && *kept <= starts.to + *gap_;
}

void Exclusions::reject_rows(const storage::Block& block, const storage::Extent& extent,
                             Workspace& space) const {
  if (column_) reject_labels(block.column(*column_), space);
  if (!meets_kept({extent.min_time, extent.max_time})) return;
  const RowTimes times{block};
  space.rows.keep([&](std::size_t chunk) {
    std::uint64_t rows = space.rows.words[chunk];
    const ChunkTimes own{times, chunk, rows};
    storage::for_each_bit(meets_kept(own.ranges().starts) ? rows : 0, [&](std::size_t i) {
      if (is_near_kept(own.span(i).from, own.span(i).from)) rows &= ~(std::uint64_t{1} << i);
    });
    return rows;
  });
}

void Exclusions::reject_labels(const storage::BlockColumn& values, Workspace& space) const {
  const storage::Presence& presence = values.presence();
  if (presence.none()) return void(space.rows.chunks = 0);
  if (!presence.all()) space.rows.keep([&](std::size_t chunk) { return presence.words()[chunk]; });
  if (labels_.empty()) return;
  const LabelColumn column{values};
  // By local code, whether a row with that label may be a hit.
  std::vector<std::uint16_t>& is_new = space.labels;
  is_new.assign(column.first_label(), 0);
  if (column.first_label() != 0) is_new[LabelColumn::overflowed] = 1;
  std::size_t known = 0;
  for (const auto code : column.labels()) {
    is_new.push_back(labels_.contains(code) ? 0 : 1);
    known += 1 - is_new.back();
  }
  if (known == column.label_count()) return void(space.rows.chunks = 0);
  if (known == 0) return;
  std::array<storage::Codes::Array, LabelColumn::max_planes> planes;
  for (std::size_t i = 0; i < column.plane_count(); ++i)
    planes[i] = column.plane(i).read(space.rows, space.buffer(i));
  space.rows.keep([&](std::size_t chunk) {
    std::uint64_t rows = 0;
    for (const auto& plane : std::span{planes}.first(column.plane_count())) {
      for (std::size_t i = 0; i < chunk_rows; ++i) {
        const std::size_t local = plane[chunk * chunk_rows + i];
        rows |= std::uint64_t{is_new[std::min(local, is_new.size() - 1)]} << i;
      }
    }
    return rows;
  });
}

}  // namespace stemdb::query
