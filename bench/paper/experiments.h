// The STEM paper's experiments, run through the public API.
#pragma once

#include <filesystem>
#include <random>
#include <vector>

#include "bench/paper/coding.h"
#include "stemdb/nodes.h"
#include "stemdb/store.h"

namespace stemdb::paper {

/// One way of recalling, over all the trials of one condition.
struct Outcome {
  double accuracy = 0;  ///< Percent of trials whose top result was the event.
  double error = 0;     ///< Mean recall_error between the top result and the event.
  double microseconds = 0;
};

struct Comparison {
  Outcome stem{};
  Outcome gam{};
  Outcome product{};          ///< Partial cues only: the product's coding, cued directly.
  Outcome product_through{};  ///< The same, through `place`.
};

/// The lobby in one coding, and what it cost to store.
struct Encoded {
  Encoded(const std::filesystem::path& path, const Schema& schema, const Batch& batch);

  Store store;
  double microseconds_per_event = 0;
  double bytes_per_event = 0;
};

class Experiments {
 public:
  /// Makes its stores in `folder`. The trials are the same on every run.
  Experiments(std::vector<Sighting> sightings, const std::filesystem::path& folder);

  [[nodiscard]] const Encoded& paper() const { return paper_; }
  [[nodiscard]] const Encoded& product() const { return product_; }

  Comparison noisy_cues(double error_rate, int count);
  Comparison partial_cues(int inputs_kept, int count);
  /// How many random intervals, of up to ten minutes, returned exactly their events.
  int exact_intervals(int trials);

 private:
  struct Trial {
    std::size_t event;
    Pattern cue;
    Kept kept;
  };

  template <class Recall>
  Outcome measure(const std::vector<Trial>& trials, Recall recall) const;
  [[nodiscard]] Comparison compare(const std::vector<Trial>& trials) const;

  std::vector<Sighting> sightings_;
  std::vector<Pattern> patterns_;
  Encoded paper_;
  Encoded product_;
  std::mt19937_64 random_{1};
};

}  // namespace stemdb::paper
