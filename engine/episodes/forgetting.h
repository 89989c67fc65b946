// Deletes the mems whose retention has fallen below a threshold.
#pragma once

#include "engine/episodes/archive.h"
#include "engine/episodes/archive_writer.h"

namespace stemdb::engine::episodes {

Forgetting forget(Archive& archive, ArchiveWriter& writer, const ForgetOptions& options);

}  // namespace stemdb::engine::episodes
