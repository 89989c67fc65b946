// Checks a cue against a schema, and makes a matcher for each of its terms.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "query/matchers/matcher.h"
#include "query/plan/scale.h"
#include "stemdb/cue.h"

namespace stemdb::query {

struct Criterion {
  std::string channel;
  std::unique_ptr<const Matcher> matcher;
  double weight = 0;
  double vigilance = 1;
  Scale scale{};
};

/// The scored terms in summing order, then the filters. Throws invalid_argument or not_found.
std::vector<Criterion> criteria_of(const Source& source, const Cue& cue);

}  // namespace stemdb::query
