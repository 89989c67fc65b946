// Collects damage instead of stopping at it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "stemdb/upkeep.h"
#include "storage/records/subtree.h"

namespace stemdb::engine::upkeep {

/// A fault of `what` that covers the rows' time. `events` says whether they are events.
Fault fault_in(std::string what, const storage::Extent& rows, bool events = true);

class FaultList {
 public:
  void add(Fault fault);
  /// Runs `step`. If that meets damage, it adds `part` with the cause and returns false.
  bool attempt(Fault part, const std::function<void()>& step);

  [[nodiscard]] const std::vector<Fault>& faults() const { return faults_; }

 private:
  std::vector<Fault> faults_;
};

}  // namespace stemdb::engine::upkeep
