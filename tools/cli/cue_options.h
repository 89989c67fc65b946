// The parameters of recall, and the cue or sequence that they make.
#pragma once

#include <utility>
#include <vector>

#include "stemdb/fleet.h"
#include "tools/cli/command.h"

namespace stemdb::tools {

/// TERM..., --where, -k, --by and all else that shapes a cue or a sequence.
std::vector<Parameter> cue_parameters();
Cue cue_from(const Arguments& arguments, const Reader& reader);
/// Without --like.
Cue cue_from(const Arguments& arguments, const Fleet& fleet);

bool asks_sequence(const Arguments& arguments);
/// The arguments of Reader::recall_sequence.
std::pair<Sequence, Cue> sequence_from(const Arguments& arguments, const Reader& reader);

}  // namespace stemdb::tools
