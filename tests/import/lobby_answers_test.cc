// Questions to the CAVIAR lobby, answered by the store and by the file's own rows.
#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>

#include "stemdb/store.h"
#include "stemdb/syntax.h"
#include "tests/import/importing.h"

namespace stemdb::testing {
namespace {

Labels split_at(char mark, const std::string& text) {
  Labels parts;
  std::istringstream stream{text};
  for (std::string part; std::getline(stream, part, mark);) parts.push_back(part);
  return parts;
}

struct LobbyRow {
  Time time;
  Cue full_cue;
};

std::vector<LobbyRow> lobby_rows() {
  std::ifstream file{data_file("caviar/lobby.csv")};
  std::string line;
  file >> line;
  REQUIRE(line == "time,clip,objects,activity,movement,context,x,y,landmark");
  const Zone utc;
  std::vector<LobbyRow> rows;
  while (std::getline(file >> std::ws, line)) {
    std::erase(line, '\r');
    const Labels cells = split_at(',', line);
    const Time time = utc.parse_time(cells.at(0));
    Cue cue;
    cue.at(time).is("clip", cells.at(1)).is("activity", cells.at(3)).is("movement", cells.at(4));
    cue.is("context", cells.at(5)).is("landmark", cells.at(8));
    cue.near("position", {std::stod(cells.at(6)), std::stod(cells.at(7))});
    for (const std::string& object : split_at('|', cells.at(2))) cue.is("objects", object);
    rows.push_back({time, cue});
  }
  return rows;
}

TEST_CASE_FIXTURE(Importing, "full cues and intervals find exactly the lobby's rows" *
                                 doctest::skip(data_file("caviar/lobby.csv").empty())) {
  succeed("stemdb import s " + shell_word(data_file("caviar/lobby.csv").string()) + " --schema " +
          shell_word(data_file("caviar/lobby.toml").string()));
  const Store store = Store::open(path("s"));
  const std::vector<LobbyRow> rows = lobby_rows();
  REQUIRE(store.size() == rows.size());
  REQUIRE(std::ranges::is_sorted(rows, {}, &LobbyRow::time));

  std::mt19937_64 random{2};
  int own_events = 0;
  int exact_intervals = 0;
  for (int i = 0; i < 1000; ++i) {
    // Frames within one second may be alike in every channel, and then they tie.
    const std::size_t row = random() % rows.size();
    own_events += std::ranges::any_of(store.recall(rows[row].full_cue), [&](const Hit& hit) {
      return hit.event.id == row + 1 && hit.score == 1;
    });

    const Time from = rows[random() % rows.size()].time + Duration{i % 3 - 1};
    const Time to = from + std::chrono::seconds{random() % (1U << (i % 14))};
    std::vector<EventId> expected;
    for (std::size_t at = 0; at < rows.size(); ++at) {
      if (rows[at].time >= from && rows[at].time <= to) expected.push_back(at + 1);
    }
    std::vector<EventId> found;
    for (const Event& event : store.between(from, to)) found.push_back(event.id);
    exact_intervals += found == expected;
  }
  CHECK(own_events == 1000);
  CHECK(exact_intervals == 1000);
}

}  // namespace
}  // namespace stemdb::testing
