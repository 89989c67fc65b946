// Which of an example's channels make a cue for more like it.
#pragma once

#include <string>
#include <vector>

#include "query/source/source.h"
#include "stemdb/sequence.h"

namespace stemdb::engine {

class Comparison {
 public:
  /// The events that arrived about when `example` did tell which channels only number the rows.
  /// Throws not_found for an unknown channel, and invalid_argument for one that cannot be compared.
  Comparison(const query::Source& source, const Likeness& likeness, EventId example);

  [[nodiscard]] Cue cue_for(const Event& event) const;

 private:
  const query::Source& source_;
  std::vector<std::string> only_;
  std::vector<std::string> without_;
};

}  // namespace stemdb::engine
