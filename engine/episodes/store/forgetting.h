// Deletes the mems whose retention has fallen below a threshold.
#pragma once

#include "engine/episodes/store/episode_reader.h"
#include "engine/episodes/store/episode_writer.h"

namespace stemdb::engine::episodes {

Forgetting forget(EpisodeReader& reader, EpisodeWriter& writer, const ForgetOptions& options);

}  // namespace stemdb::engine::episodes
