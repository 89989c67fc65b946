// The reproduction of the STEM paper, on CAVIAR's ground truth.
#include <doctest/doctest.h>
#include <fmt/chrono.h>
#include <fmt/format.h>

#include <cstdlib>
#include <fstream>

#include "bench/paper/experiments.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

constexpr const char* archive = "caviar/ground-truth-xml.tar.xz";
constexpr const char* table = "caviar/lobby.csv";

const std::vector<paper::Sighting>& lobby() {
  static const auto sightings = [] {
    const Scratch scratch;
    const std::string unpack =
        fmt::format("tar -xf '{}' -C '{}'", data_file(archive).string(), (scratch / "").string());
    REQUIRE(std::system(unpack.c_str()) == 0);
    return paper::read_caviar(scratch / "");
  }();
  return sightings;
}

std::string as_row(const paper::Sighting& sighting) {
  const auto clock = fmt::gmtime(std::chrono::system_clock::to_time_t(sighting.time));
  return fmt::format("{:%FT%TZ},{},p{},{},{},{},{},{},zone{}", clock, sighting.clip,
                     fmt::join(sighting.people, "|p"), sighting.activity, sighting.movement,
                     sighting.context, sighting.x, sighting.y, sighting.landmark());
}

}  // namespace

TEST_CASE("the XML holds the events of lobby.csv" *
          doctest::skip(data_file(archive).empty() || data_file(table).empty())) {
  REQUIRE(lobby().size() == 45'634);
  std::ifstream file(data_file(table));
  std::string line;
  std::getline(file, line);
  for (const paper::Sighting& sighting : lobby()) {
    std::getline(file, line);
    REQUIRE(as_row(sighting) == line);
  }
  CHECK_FALSE(std::getline(file, line));
}

TEST_CASE("the paper's coding gives its places and accuracies" *
          doctest::skip(data_file(archive).empty())) {
  const Scratch scratch;
  paper::Experiments experiments(lobby(), scratch / "");
  CHECK(Nodes(experiments.paper().store, "place").size() == 508);
  CHECK(experiments.noisy_cues(0, 50).stem.accuracy == 100);
  CHECK(experiments.exact_intervals(10) == 10);

  // A plain transcription of the equations gave these. Ten points are three standard errors.
  const paper::Comparison noisy = experiments.noisy_cues(0.2, 300);
  CHECK(std::abs(noisy.stem.accuracy - 70.3) < 10);
  CHECK(std::abs(noisy.gam.accuracy - 43.3) < 10);
  const paper::Comparison partial = experiments.partial_cues(4, 300);
  CHECK(std::abs(partial.stem.accuracy - 80.9) < 10);
  CHECK(partial.stem.accuracy > partial.gam.accuracy + 20);
}

TEST_CASE("a file that is not CAVIAR's is refused by name") {
  const Scratch scratch;
  CHECK_THROWS_WITH(paper::read_caviar(scratch / ""), doctest::Contains("no CAVIAR .xml files"));
  std::ofstream{scratch / "page.xml"} << "<html/>";
  CHECK_THROWS_WITH(paper::read_caviar(scratch / ""), doctest::Contains("page.xml: there is no"));
}

}  // namespace stemdb::testing
