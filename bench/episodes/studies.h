// The measurements of docs/evidence.md. Each prints a table, and makes its stores in
// `folder`.
#pragma once

#include <filesystem>

#include "bench/episodes/aras.h"
#include "bench/episodes/reliability.h"

namespace stemdb::bench {

/// Days to learn from, and other days to test on.
struct Split {
  int first_learned = 1;
  int last_learned = 20;
  int first_tested = 21;
  int last_tested = 30;

  [[nodiscard]] Interval learned() const { return Aras::span(first_learned, last_learned); }
  [[nodiscard]] Interval tested() const { return Aras::span(first_tested, last_tested); }
};

/// The mean rank of one kind of planted day, which takes the place of the real day that it is made
/// of.
struct Ranks {
  std::string_view oddity;
  int days = 0;
  double ours = 0;
  double table = 0;
  std::string reason{};
};
std::vector<Ranks> rank_planted_days(const Aras& aras, Split split);

struct Prediction {
  Reliability next{};
  double table_percent = 0;
  double median_minutes_off = 0;
};
Prediction measure_prediction(const Aras& aras, Split split);
/// From the sensors alone. With ticks, the watcher is also asked once a minute.
Reliability measure_live_goals(const Aras& aras, Split split, bool with_ticks);

struct Alarms {
  double false_a_week = 0;  ///< For each resident.
  std::size_t falls = 0;
  double median_minutes = 0;
  double late_minutes = 0;  ///< Nine falls in ten are flagged by then.
  double worst_minutes = 0;
};
Alarms measure_alarms(const Aras& aras, Split split, bool by_sensors);

void study_recall(const Aras& aras, Split split, const std::filesystem::path& folder);
void study_surprise(const Aras& aras, Split split);
void study_watching(const Aras& aras, Split split);
void study_goals(const Aras& aras, Split split, const std::filesystem::path& folder);
void study_exact_recall(const Aras& aras, const std::filesystem::path& folder);
void study_hierarchies(const std::filesystem::path& corpus, const std::filesystem::path& folder);
/// `corpus` may be empty.
void study_boundaries(const std::filesystem::path& corpus);
void study_many_symbols(const std::filesystem::path& folder);
void study_automata(const std::filesystem::path& folder);
void study_scaling(const std::filesystem::path& folder);

}  // namespace stemdb::bench
