// What stands behind the public handles, for the library's own use.
#pragma once

#include <memory>
#include <utility>

#include "stemdb/reader.h"
#include "stemdb/writer.h"

namespace stemdb::engine {

struct Access {
  /// The state that the reader's next question would see.
  static std::shared_ptr<const View> view(const Reader& reader) { return reader.view(); }
  static Snapshot snapshot(std::shared_ptr<const View> view) { return Snapshot{std::move(view)}; }
  static Transaction& transaction(const Writer& writer) { return writer.transaction(); }
};

}  // namespace stemdb::engine
