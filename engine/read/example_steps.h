// Sums up an example's events, each given as a cue, in a few steps.
#pragma once

#include <span>
#include <vector>

#include "query/source/source.h"
#include "stemdb/cue.h"

namespace stemdb::engine {

/// An event's part in one step.
struct Member {
  std::size_t event;
  double weight;
};
using Piece = std::vector<Member>;

/// One piece for each step, in order. `cues` has one cue for each row.
std::vector<Piece> cut_into_pieces(const query::Source& source, const storage::Rows& rows,
                                   std::span<const Cue> cues);

/// Has the piece's prevailing labels, and ranges that hold all its numbers and places.
Cue step_for(const Schema& schema, const Piece& piece, std::span<const Cue> cues);

/// Where neither the schema nor `cue` scales a geo channel, the mean distance between steps does.
void scale_places(const query::Source& source, const Cue& cue, std::vector<Cue>& steps);

}  // namespace stemdb::engine
