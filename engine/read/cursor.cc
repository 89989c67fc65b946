#include "engine/read/cursor.h"

#include <algorithm>
#include <utility>

#include "engine/values/batch_decoder.h"

namespace stemdb {
namespace {

// In a batch, a row takes room for every vector, whether it has one or not.
std::size_t rows_that_fit(const storage::Catalog& catalog, const std::vector<bool>& wanted) {
  std::size_t numbers = 1;
  for (const Channel& channel : catalog.schema.channels)
    numbers += wanted[catalog.column_of(channel)] ? channel.numbers_per_value() : 0;
  return 1 + query::max_batch_weight / (numbers * sizeof(double));
}

// A failure may strike halfway through a row, so going on could skip or garble events.
template <class Step>
auto while_sound(std::unique_ptr<Cursor::Impl>& impl, Step step) {
  if (!impl) throw Error(ErrorCode::invalid_argument, "this cursor has failed or been moved from");
  try {
    return step(*impl);
  } catch (...) {
    impl.reset();
    throw;
  }
}

}  // namespace

std::vector<Event> engine::events_after(const query::Source& source, const Selection& selection,
                                        storage::Position position, std::size_t count) {
  query::RowCursor cursor{source, selection, position};
  Decoder decoder{source};
  std::vector<Event> events;
  for (storage::Rows rows{source.catalog.layout.size()};
       events.size() < count &&
       cursor.next(rows, std::min(count - events.size(), storage::max_block_rows)) != 0;
       rows.truncate(0)) {
    for (std::size_t row = 0; row < rows.size(); ++row) events.push_back(decoder.event(rows, row));
  }
  return events;
}

Cursor::Impl::Impl(std::shared_ptr<const engine::View> view, const Selection& selection)
    : view_(std::move(view)),
      cursor_(view_->source(), selection),
      decoder_(view_->source()),
      rows_(view_->catalog().layout.size()) {}

bool Cursor::Impl::next(Event& event) {
  if (next_row_ == rows_.size()) {
    rows_.truncate(0);
    next_row_ = 0;
    if (cursor_.next(rows_, read_ahead_) == 0) return false;
    read_ahead_ = std::min<std::size_t>(2 * read_ahead_, 4096);
  }
  decoder_.read(rows_, next_row_++, event);
  return true;
}

Batch Cursor::Impl::next_batch(std::size_t max_rows, Batch spent) {
  max_rows = std::min(max_rows, rows_that_fit(view_->catalog(), cursor_.wanted()));
  engine::BatchDecoder batch{view_->source(), cursor_.wanted(), std::move(spent)};
  if (const std::size_t waiting = std::min(max_rows, rows_.size() - next_row_); waiting != 0) {
    storage::Rows rows{view_->catalog().layout.size()};
    rows.append(rows_, storage::RowRange{next_row_, next_row_ + waiting});
    next_row_ += waiting;
    batch.add(rows);
  }
  bool reserved = false;
  for (std::size_t weight = 0; batch.size() < max_rows && weight < query::max_batch_weight;) {
    rows_.truncate(0);
    next_row_ = cursor_.next_few(rows_, std::min(max_rows - batch.size(), storage::max_block_rows));
    if (next_row_ == 0) break;
    batch.add(rows_);
    weight += rows_.weight(rows_.all());
    // A batch that has grown this far is likely to be full.
    if (batch.size() > storage::max_block_rows && !std::exchange(reserved, true))
      batch.reserve(std::min<std::size_t>(max_rows, view_->source().table.extent().rows),
                    query::max_batch_weight);
  }
  return batch.finish();
}

Cursor::Cursor(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Cursor::Cursor(Cursor&& other) noexcept = default;
Cursor& Cursor::operator=(Cursor&& other) noexcept = default;
Cursor::~Cursor() = default;

bool Cursor::next(Event& event) {
  return while_sound(impl_, [&](Impl& impl) { return impl.next(event); });
}

std::optional<Event> Cursor::next() {
  Event event;
  return next(event) ? std::optional{std::move(event)} : std::nullopt;
}

Batch Cursor::next_batch(std::size_t max_rows) {
  return while_sound(impl_, [&](Impl& impl) { return impl.next_batch(max_rows, {}); });
}

bool Cursor::next(Batch& batch, std::size_t max_rows) {
  batch =
      while_sound(impl_, [&](Impl& impl) { return impl.next_batch(max_rows, std::move(batch)); });
  return !batch.ids.empty();
}

}  // namespace stemdb
