// What stands behind the public handles, for the library's own use.
#pragma once

#include <memory>
#include <utility>

#include "engine/read/view.h"
#include "engine/values/refusal.h"
#include "stemdb/store.h"

namespace stemdb::engine {

struct Access {
  /// The state that the reader's next question would see.
  static std::shared_ptr<const View> view(const Reader& reader) { return reader.view(); }
  /// The same, for `what` is learned from everyone's events. Refuses a scoped reader.
  static std::shared_ptr<const View> whole_view(const Reader& reader, std::string_view what) {
    auto seen = reader.view();
    if (!seen->scope().is_whole())
      refuse("{} belong to the whole store, so a scope cannot reach them", what);
    return seen;
  }
  static Snapshot snapshot(std::shared_ptr<const View> view) { return Snapshot{std::move(view)}; }
  static const std::shared_ptr<Database>& database(const Store& store) { return store.database_; }
  /// A template, so that this header need not know a Transaction.
  static Writer writer(auto transaction) { return Writer{std::move(transaction)}; }
  static Transaction& transaction(const Writer& writer) { return writer.transaction(); }
};

}  // namespace stemdb::engine
