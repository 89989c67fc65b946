// A reconstructed episode as rows, with each goal before the steps that it holds.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "stemdb/episode_types.h"

namespace stemdb::tools {

/// A run of steps that recall a goal alike, or the symbol of one step.
struct OutlineRow {
  std::size_t level = 0;  ///< An index into levels_of().
  std::size_t depth = 0;  ///< How many of the rows above hold it.
  Recalled value{};       ///< Its probability is the mean over its time.
  Time from{};
  Time to{};
  bool from_timed = true;  ///< Known, not estimated.
  bool to_timed = true;
};

/// The goal channels, and then the observed one.
std::vector<std::string> levels_of(const EpisodeLayout& layout);

/// Of the coarsest `levels`. A pause has a row, and a level without a goal has none.
std::vector<OutlineRow> outline_of(const Reconstruction& episode, std::size_t levels);

std::string_view source_name(Recalled::Source source);

}  // namespace stemdb::tools
