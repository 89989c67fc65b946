// Checks a cue against a schema, and makes a matcher for each of its terms.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "query/matcher.h"
#include "stemdb/cue.h"

namespace stemdb::query {

struct Criterion {
  std::string channel;
  std::unique_ptr<const Matcher> matcher;
  double weight = 0;
  double vigilance = 1;
};

/// The scored terms in summing order, then the filters. Throws invalid_argument or not_found.
std::vector<Criterion> criteria_of(const Source& source, const Cue& cue);

/// Throws invalid_argument unless `scale` suits the channel, which may be `time`.
void expect_scale(const Schema& schema, std::string_view channel, std::span<const double> scale);

}  // namespace stemdb::query
