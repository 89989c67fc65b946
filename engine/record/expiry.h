// Deletes what a Retention does not keep.
#pragma once

#include "engine/write/database.h"
#include "stemdb/recorder.h"
#include "stemdb/upkeep.h"

namespace stemdb::engine {

/// For one thread at a time.
class Expiry {
 public:
  /// Throws invalid_argument if the store cannot be kept that way. It must outlive this object.
  Expiry(const Database& database, const Retention& retention);

  /// For the recorder's writes, so that the space which old events leave suits the new ones.
  [[nodiscard]] std::size_t max_block_weight() const;
  /// It is cheap.
  [[nodiscard]] bool is_due() const;
  /// Takes one step, in a write that is otherwise empty, and commits. Returns how many events went.
  std::uint64_t run(Writer& writer);

 private:
  /// Events that ended by then are too old. Empty unless it is time to look for them.
  [[nodiscard]] std::optional<Time> age_limit() const;
  /// The share of the store that must go for its size, or 0.
  [[nodiscard]] double excess() const;
  Deleted make_room(Writer& writer) const;
  Deleted expire(Writer& writer, Selection old) const;

  const Database& database_;
  Retention retention_;
  std::optional<Time> last_age_limit_;
  std::uint64_t irreducible_bytes_ = 0;  // What was left when nothing more could go.
};

}  // namespace stemdb::engine
