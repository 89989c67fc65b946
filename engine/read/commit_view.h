// Views of a commit that no Store handle stands behind.
#pragma once

#include <filesystem>
#include <memory>

#include "engine/read/view.h"
#include "storage/records/suspect_file.h"

namespace stemdb::engine {

/// Throws damaged if the root or the schema is.
std::shared_ptr<const View> view_of(std::shared_ptr<const storage::SealedRecords> records);

/// Throws damaged if the file's headers or pages are.
std::shared_ptr<const storage::SuspectFile> open_sound(const std::filesystem::path& path);

}  // namespace stemdb::engine
