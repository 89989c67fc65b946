// Reads stored rows as a field's inputs.
#pragma once

#include "engine/fields/art/layout.h"
#include "engine/read/view.h"
#include "storage/columns/rows.h"

namespace stemdb::engine::fields {

/// The layout must outlive it.
class InputReader {
 public:
  InputReader(const Definition& definition, const Layout& layout);

  /// The rows have the definition's columns. Valid until the next call.
  const Input& read(const storage::Rows& rows, std::size_t row);

 private:
  const Layout& layout_;
  std::vector<std::size_t> columns_;  // By slot. Unused for the built-in channels.
  query::LocalClock clock_;
  Input input_;
};

}  // namespace stemdb::engine::fields
