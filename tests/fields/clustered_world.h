// Seeded fields whose events lie about as far apart as the vigilance allows, and cues for them.
#pragma once

#include <random>
#include <vector>

#include "stemdb/cue.h"
#include "stemdb/event.h"
#include "stemdb/schema.h"

namespace stemdb::testing {

/// Its one field, "f", takes some channels of any kind. An even seed gives it a wide one.
class ClusteredWorld {
 public:
  explicit ClusteredWorld(std::uint64_t seed);

  [[nodiscard]] const Schema& schema() const { return schema_; }
  std::vector<Event> events(std::size_t count);
  /// With any kind of term, filter and setting, on the field's channels.
  Cue cue();

 private:
  double pick(std::initializer_list<double> options);
  double unit();
  bool one_in(std::uint64_t count) { return random_() % count == 0; }
  std::string label() { return std::to_string(random_() % 12); }
  Channel wide_channel(std::string name);
  Vector point_in(const Channel& channel, std::size_t cluster);
  Event event();
  Cue term_on(const std::string& name, const Event& near);

  std::mt19937_64 random_;
  double vigilance_;
  double spread_;  // Of a cluster, in scales.
  double offset_;  // Of plain numbers from 0.
  std::uint64_t absent_one_in_;
  Schema schema_;
  std::vector<Vector> centres_;
};

}  // namespace stemdb::testing
