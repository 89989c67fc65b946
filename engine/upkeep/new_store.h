// A store that is filled in one write, and only then takes its name.
#pragma once

#include <memory>

#include "engine/write/draft.h"
#include "stemdb/upkeep.h"

namespace stemdb::engine::upkeep {

/// Throws invalid_argument if something is there. It spares a long copy that could not be kept.
void expect_unused(const std::filesystem::path& target);

/// Throws invalid_argument if making `target` would remove `source`, as an abandoned partial file.
void expect_spared(const std::filesystem::path& source, const std::filesystem::path& target);

/// Destroying it before it has its name leaves nothing behind.
class NewStore {
 public:
  NewStore(const std::filesystem::path& target, const storage::Catalog& catalog);

  Draft& draft() { return *draft_; }
  storage::PartialFile& file() { return file_; }

  /// Ends the write, and closes the store.
  Contents commit();
  /// After commit(). Throws invalid_argument if the target exists.
  void publish();

 private:
  std::filesystem::path target_;
  storage::PartialFile file_;
  std::shared_ptr<Database> database_;
  std::unique_ptr<Draft> draft_;
};

/// Into a draft that has none. They keep their codes.
void copy_labels(
    const query::Source& source, Draft& draft,
    const std::function<bool(std::size_t column, storage::LabelCode code)>& is_readable);

}  // namespace stemdb::engine::upkeep
