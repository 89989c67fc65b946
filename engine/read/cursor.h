// What a Cursor does, and a short read without one.
#pragma once

#include "engine/read/view.h"
#include "engine/values/decoder.h"
#include "query/select/row_cursor.h"
#include "stemdb/cursor.h"

namespace stemdb {

// It would otherwise be exported, like the class around it.
class [[gnu::visibility("hidden")]] Cursor::Impl {
 public:
  Impl(std::shared_ptr<const engine::View> view, const Selection& selection);

  bool next(Event & event);
  Batch next_batch(std::size_t max_rows, Batch spent);

 private:
  std::shared_ptr<const engine::View> view_;
  query::RowCursor cursor_;
  engine::Decoder decoder_;
  storage::Rows rows_;  // Read ahead by next().
  std::size_t next_row_ = 0;
  std::size_t read_ahead_ = 16;
};

namespace engine {

/// The first `count` events that come after `position` in the selection's direction.
std::vector<Event> events_after(const query::Source& source, const Selection& selection,
                                storage::Position position, std::size_t count);

}  // namespace engine
}  // namespace stemdb
