// The measurements of docs/episodes.md. Each prints a table, and makes its stores in `folder`.
#pragma once

#include <filesystem>

#include "bench/episodes/aras.h"

namespace stemdb::bench {

/// Days to learn from, and other days to test on.
struct Split {
  int first_learned = 1;
  int last_learned = 20;
  int first_tested = 21;
  int last_tested = 30;
};

void study_recall(const Aras& aras, Split split, const std::filesystem::path& folder);
void study_goals(const Aras& aras, Split split, const std::filesystem::path& folder);
void study_exact_recall(const Aras& aras, const std::filesystem::path& folder);
void study_hierarchies(const std::filesystem::path& corpus, const std::filesystem::path& folder);
void study_automata(const std::filesystem::path& folder);
void study_scaling(const std::filesystem::path& folder);

}  // namespace stemdb::bench
