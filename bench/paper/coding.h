// The lobby as the STEM paper codes it, and as a user of stemdb would.
#pragma once

#include <array>
#include <bitset>
#include <span>
#include <vector>

#include "bench/paper/caviar.h"
#include "stemdb/batch.h"
#include "stemdb/cue.h"
#include "stemdb/schema.h"

namespace stemdb::paper {

/// The paper's five inputs, in the order of Kept.
enum Input { object, activity, moment, coordinate, landmark, input_count };
using Kept = std::bitset<input_count>;

/// A sighting in the paper's coding. Every value is from 0 to 1.
struct Pattern {
  std::bitset<45> object{};
  std::bitset<49> activity{};
  double second = 0;
  std::array<double, 2> coordinate{};
  std::bitset<7> landmark{};
};

/// The activity icons are random, with 40% of their bits set, and the same on every run.
std::vector<Pattern> paper_patterns(std::span<const Sighting> sightings);

/// Both schemas have the field `place`.
Schema paper_schema();
Schema product_schema();

/// The event layer with generalisation on, for either schema.
Field paper_event_field();
Field product_event_field();

Batch paper_batch(std::span<const Sighting> sightings, std::span<const Pattern> patterns);
Batch product_batch(std::span<const Sighting> sightings);

/// Cues for the best event.
Cue paper_cue(const Pattern& pattern, Kept kept);
Cue product_cue(const Sighting& sighting, Kept kept);

}  // namespace stemdb::paper
