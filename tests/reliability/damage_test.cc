// Damaged files give the right answer or an error, and check and salvage tell the truth about them.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>

#include "storage/lmdb/pages.h"
#include "tests/reliability/soundness.h"
#include "tests/support/cli.h"
#include "tests/support/reference.h"

namespace stemdb::testing {
namespace {

constexpr std::size_t page_bytes = 4096;

std::vector<Event> events_of(const std::filesystem::path& path) {
  return drain(Store::open(path).select());
}

// Most bits are in values or free space, so it also aims at the headers of pages and records.
std::string damage(std::string& bytes, std::mt19937_64& random) {
  const std::size_t start = random() % (bytes.size() / page_bytes) * page_bytes;
  std::size_t at = random() % bytes.size();
  switch (random() % 10) {
    case 0:
      bytes.resize(random() % 2 == 0 ? at : start);
      return "truncation";
    case 1:
      bytes.replace(start, page_bytes, page_bytes, '\0');
      return "zeroed page";
    case 2:
      at = random() % 2 * page_bytes + random() % 152;
      break;
    case 3:
    case 4:
    case 5:
      at = start + random() % 32;
      break;
    case 6:
    case 7:
      at =
          start +
          storage::load_at<std::uint16_t>(storage::bytes_of(bytes), start + 16 + random() % 4 * 2) %
              (page_bytes - 24) +
          random() % 24;
      break;
    default:
      break;
  }
  bytes[at] = static_cast<char>(bytes[at] ^ 1 << random() % 8);
  return "bit flip";
}

// Returns how many events the salvaged store has, or nothing if there is none.
std::optional<std::size_t> expect_honest_salvage(const Cli& cli, const std::vector<Event>& original,
                                                 const std::string& picture, bool& whole) {
  const auto target = cli.path("salvaged.stem");
  std::filesystem::remove(target);
  Findings findings;
  try {
    findings = salvage(cli.path("s.stem"), target);
  } catch (const Error& error) {
    REQUIRE((error.code() == ErrorCode::damaged || error.code() == ErrorCode::not_a_store));
    return std::nullopt;
  }
  require_sound(target);
  whole = findings.faults.empty();
  if (whole) REQUIRE(picture_of(target) == picture);
  const std::vector<Event> events = events_of(target);
  if (contains(text_of(findings.faults), "perhaps the latest writes")) return events.size();

  auto found = events.begin();
  for (const Event& event : original) {
    const bool kept = found != events.end() && found->id == event.id;
    if (kept && *found++ == event) continue;
    if (kept)
      REQUIRE(std::ranges::all_of(found[-1].values, [&](const auto& value) {
        return event.has(value.first) && event.values.at(value.first) == value.second;
      }));
    REQUIRE(std::ranges::any_of(findings.faults, [&](const Fault& loss) {
      return loss.span && loss.span->from <= event.time && event.time <= loss.span->to;
    }));
  }
  REQUIRE(found == events.end());
  return events.size();
}

TEST_CASE_FIXTURE(Cli, "a damaged file gives the right answer or an error") {
  make_household(path("whole.stem"), 4200);
  const std::string used = read("whole.stem");
  compact(path("whole.stem"));
  const std::array originals{used, read("whole.stem")};
  const std::vector<Event> events = events_of(path("whole.stem"));
  const std::string picture = picture_of(path("whole.stem"));
  write("late.csv", "time,person\n2021-03-04T05:00:00Z,cyd\n");

  const std::array<std::string, 4> questions{
      "dump s.stem --where 'person=*' --format jsonl", "dump s.stem --where power=249",
      "recall s.stem person=ann power=9 sound=1,1,-2 position=3,1 --format jsonl",
      "around s.stem 60 --format csv"};
  std::array<std::string, 4> answers;
  write_file(path("s.stem"), used);
  for (std::size_t i = 0; i < answers.size(); ++i) answers[i] = succeed("stemdb " + questions[i]);

  std::map<std::string, int> tally;
  std::mt19937_64 random{3};
  for (int trial = 0; trial < (long_tests() ? 2500 : 60); ++trial) {
    std::string bytes = originals.at(trial % 2);
    const std::string kind = damage(bytes, random);
    INFO("trial ", trial, ": ", kind);
    ++tally[kind];
    write_file(path("s.stem"), bytes);
    const auto run_guarded = [&](const std::string& command) {
      Outcome outcome = shell("exec stemdb " + command);
      INFO(command, ": ", outcome.err);
      REQUIRE((outcome.status == 0 || (outcome.status == 1 && !outcome.err.empty())));
      REQUIRE_FALSE(contains(outcome.err, "cannot be read"));
      return outcome;
    };

    const Outcome checked = run_guarded("check s.stem");
    ++tally[checked.status == 0 ? "harmless" : "found by check"];
    if (checked.status == 0) REQUIRE(picture_of(path("s.stem")) == picture);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const Outcome outcome = run_guarded(questions[i]);
      ++tally[outcome.status == 0 ? "right answers" : "errors"];
      REQUIRE((outcome.status == 0 ? outcome.out == answers[i] : checked.status != 0));
      REQUIRE(answers[i].starts_with(outcome.out));
    }
    REQUIRE(read("s.stem") == bytes);

    bool whole = false;
    const auto saved = expect_honest_salvage(*this, events, picture, whole);
    REQUIRE((whole || checked.status != 0));
    if (checked.status != 0)
      ++tally[whole ? "salvaged whole" : saved ? "salvaged in part" : "lost"];

    // A write may fail, but it must not spread the damage.
    const bool written = run_guarded("import s.stem late.csv").status == 0;
    REQUIRE((written || checked.status != 0));
    if (!saved) continue;
    std::filesystem::remove(path("salvaged.stem"));
    REQUIRE(salvage(path("s.stem"), path("salvaged.stem")).contents.events ==
            *saved + (written ? 1 : 0));
  }
  for (const auto& [what, count] : tally) {
    if (long_tests()) MESSAGE(fmt::format("{}: {}", what, count));
  }
  CHECK(tally["found by check"] > 10);
}

}  // namespace
}  // namespace stemdb::testing
