#include "engine/upkeep/damage/fault_list.h"

namespace stemdb::engine::upkeep {

Fault fault_in(std::string what, const storage::Extent& rows, bool events) {
  if (rows.rows == 0) return {std::move(what)};
  return {std::move(what),
          Interval{storage::time_at(rows.min_time), storage::time_at(rows.max_end)},
          events ? rows.rows : 0};
}

void FaultList::add(Fault fault) {
  if (const auto at = fault.what.find(storage::damage_prefix); at != std::string::npos) {
    fault.what.erase(at, storage::damage_prefix.size());
  }
  faults_.push_back(std::move(fault));
}

bool FaultList::attempt(Fault part, const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const Error& error) {
    // A record that names something absent or impossible is refused as any caller would be.
    if (error.code() != ErrorCode::damaged && error.code() != ErrorCode::not_found &&
        error.code() != ErrorCode::invalid_argument) {
      throw;
    }
    part.what += std::string{": "} + error.what();
    add(std::move(part));
    return false;
  }
}

}  // namespace stemdb::engine::upkeep
