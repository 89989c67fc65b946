// The model of steps: a hidden Markov chain that recalls as many steps as the episode had.
#pragma once

#include <memory>

#include "engine/episodes/model/model.h"

namespace stemdb::engine::episodes {

/// Its arguments must outlive it.
std::unique_ptr<Model> make_step_model(const Script& script, const Vocabulary& vocabulary);

}  // namespace stemdb::engine::episodes
