// Turns one Event into a stored row.
#pragma once

#include <vector>

#include "engine/write/draft.h"
#include "stemdb/event.h"

namespace stemdb::engine {

/// Throws invalid_argument if it does not suit the channel. Returns its size in bytes.
std::size_t check_value(const Channel& channel, const Value& value);
/// Adds a checked value of one of the draft's own channels to `out`.
void encode_value(Draft& draft, const Channel& channel, const Value& value, storage::Column& out);

/// The event must outlive it.
class EventEncoder {
 public:
  /// Throws invalid_argument or not_found if the event does not suit the schema.
  EventEncoder(const Schema& schema, const Event& event);

  /// Adds the row's times and channels to `out`, but neither its id nor its fields.
  void encode(Draft& draft, storage::Rows& out) const;

 private:
  const Event& event_;
  std::vector<const Value*> values_;  // By channel.
};

}  // namespace stemdb::engine
