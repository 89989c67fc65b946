// Seeded schemas with two fields, and events for them.
#pragma once

#include <random>
#include <vector>

#include "stemdb/event.h"
#include "stemdb/schema.h"

namespace stemdb::testing {

/// An even seed gives values on a binary grid and beta 1, so ties are common and exact. An odd seed
/// gives continuous values and any beta. The field `upper` takes the field `lower` as input.
class RandomWorld {
 public:
  static constexpr Time epoch = std::chrono::sys_days{std::chrono::year{2020} / 1 / 1};

  explicit RandomWorld(std::uint64_t seed);

  [[nodiscard]] const Schema& schema() const { return schema_; }
  Event event();
  std::vector<Event> events(std::size_t count);

 private:
  double pick(std::initializer_list<double> options);
  double unit();
  Field field(std::string name, std::vector<std::string> channels);

  std::mt19937_64 random_;
  bool on_grid_;
  double absence_;
  Schema schema_;
};

}  // namespace stemdb::testing
