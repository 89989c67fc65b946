// Finds the scales that a schema leaves open, from the values of one write.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "stemdb/cue.h"
#include "storage/catalog.h"
#include "storage/rows.h"

namespace stemdb::engine {

class ScaleFinder {
 public:
  void observe(const storage::Catalog& catalog, const storage::Rows& rows);

  /// The catalog with each open scale that has been observed fixed at the range seen, or at 1.
  /// Empty if there is none.
  [[nodiscard]] std::optional<storage::Catalog> fix(const storage::Catalog& catalog) const;

 private:
  std::map<std::size_t, std::vector<Range>> seen_;  // By channel, one per part.
};

}  // namespace stemdb::engine
