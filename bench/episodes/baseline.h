// The usual activity for each ten minutes of the day, corrected by the true runs that gain most.
#pragma once

#include <string>

#include "bench/episodes/aras.h"

namespace stemdb::bench {

class Baseline {
 public:
  /// Learns from one resident's days.
  Baseline(const Aras& aras, const std::string& resident, int first_day, int last_day);

  /// The seconds of the day that it has right with `corrections` runs.
  [[nodiscard]] double score(const Timeline& day, std::size_t corrections) const;

 private:
  std::vector<Labelling> usual_;
};

}  // namespace stemdb::bench
