// Thirty days of ARAS house A, labelled by its two residents (Alemdar, Ertan, Incel and Ersoy,
// Pervasive Health 2013). docs/evidence.md gives the form of the file.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "bench/episodes/timeline.h"
#include "stemdb/store.h"

namespace stemdb::bench {

class Aras {
 public:
  static constexpr int days = 30;

  explicit Aras(const std::filesystem::path& file);

  /// Days count from 1.
  static Time midnight(int day);
  static Interval span(int first_day, int last_day);
  static int day_of(Time time);

  static Schema schema();
  /// The activity is observed, and there are no goals.
  static EpisodeLayout activities();
  /// The sensor is observed, and the activity is its goal.
  static EpisodeLayout sensors();

  /// By resident, then day.
  using Days = std::map<std::string, std::map<int, std::vector<Event>>>;
  [[nodiscard]] const Days& events() const { return events_; }
  [[nodiscard]] Timeline truth(const std::string& resident, int day,
                               const EpisodeLayout& layout) const;
  /// A new store with every event, in the file's order. Without a path it is in memory.
  [[nodiscard]] Store store(const std::filesystem::path& path = {}) const;

 private:
  std::vector<Event> all_;
  Days events_;
};

/// Without the activity, and without the rows that only a change of activity caused.
std::vector<Event> sensors_alone(const std::vector<Event>& day);

}  // namespace stemdb::bench
