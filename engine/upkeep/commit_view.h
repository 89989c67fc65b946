// Views of a commit that no Store handle stands behind.
#pragma once

#include <filesystem>
#include <memory>

#include "engine/read/view.h"
#include "stemdb/upkeep.h"
#include "storage/records/suspect_file.h"

namespace stemdb::engine::upkeep {

/// Throws damaged if the root or the schema is.
std::shared_ptr<const View> view_of(std::shared_ptr<const storage::SealedRecords> records);

/// Throws damaged if the file's headers or pages are.
std::shared_ptr<const storage::SuspectFile> open_sound(const std::filesystem::path& path);

/// Calls visit(channel, column) for each symbol and set channel.
template <class Visit>
void for_each_label_channel(const storage::Catalog& catalog, const Visit& visit) {
  for (std::size_t i = 0; i < catalog.channel_columns.size(); ++i) {
    const std::size_t column = catalog.channel_columns[i];
    if (catalog.layout[column].shape == storage::Shape::labels) {
      visit(catalog.schema.channels[i], column);
    }
  }
}

Contents contents_of(const std::shared_ptr<const View>& view);

}  // namespace stemdb::engine::upkeep
