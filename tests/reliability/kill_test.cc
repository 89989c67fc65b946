// Writers killed with SIGKILL: at random moments, and around every call to the disk.
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

#include "tests/reliability/child.h"
#include "tests/reliability/disk.h"
#include "tests/reliability/operations.h"
#include "tests/reliability/soundness.h"

namespace stemdb::testing {
namespace {

using Clock = std::chrono::steady_clock;

// Returns whether the operation took effect.
bool expect_all_or_nothing(const Operation& operation, const std::filesystem::path& path) {
  const std::string found = state_of(path);
  if (found != operation.before) {
    REQUIRE(found == operation.after);
    Store::open(path).append(Event{Time{}});
    require_sound(path);
    return true;
  }
  operation.run(path);
  REQUIRE(state_of(path) == operation.after);
  REQUIRE_FALSE(std::filesystem::exists(path.string() + ".stemdb-partial"));
  return false;
}

// With the store open elsewhere, its lock file outlives the writer instead of being reset.
std::optional<Store> bystander_for(const Operation& operation, const std::filesystem::path& path) {
  if (operation.start.empty() || operation.compacts()) return std::nullopt;
  return Store::open(path);
}

void kill_at_random(const Operation& operation, int kills, std::mt19937& random) {
  CAPTURE(operation.name);
  const Scratch scratch;
  const auto path = scratch / "s.stem";
  std::optional<Clock::duration> usual;
  int took_effect = 0;
  for (int done = 0; done < kills;) {
    operation.prepare(path);
    auto bystander = random() % 2 == 0 ? bystander_for(operation, path) : std::nullopt;
    Child writer{[&](const Child::Tell& tell) {
      tell();
      operation.run(path);
      tell();
      return pause() == 0;
    }};
    REQUIRE(writer.hear());
    const auto start = Clock::now();
    bool acknowledged = !usual && writer.hear();
    if (usual) std::this_thread::sleep_for(*usual * (random() % 1100) / 1000);
    const auto waited = Clock::now() - start;
    REQUIRE(writer.kill() == killed);
    acknowledged = acknowledged || writer.hear();
    // About one in ten finishes first, so the kills reach to its very end however busy the CPU is.
    usual = usual.value_or(waited) * (acknowledged ? 80 : 103) / 100;
    if (acknowledged) {
      REQUIRE(state_of(path) == operation.after);
      continue;
    }
    // A first write repairs the lock table, so that the comparison below sees the last commit.
    if (bystander) static_cast<void>(bystander->write());
    took_effect += expect_all_or_nothing(operation, path) ? 1 : 0;
    ++done;
  }
  if (long_tests()) MESSAGE(kills, " kills, ", took_effect, " of them after the commit");
}

TEST_CASE("a writer killed at any moment has done all or nothing") {
  std::mt19937 random{1};
  for (const Operation& operation : operations()) {
    kill_at_random(operation, !long_tests() ? 4 : operation.start.empty() ? 30 : 200, random);
  }
  kill_at_random(staged_import(), long_tests() ? 30 : 2, random);
}

TEST_CASE("a writer killed just after any call to the disk has done all or nothing") {
  const Scratch scratch;
  const auto path = scratch / "s.stem";
  int kills = 0;
  for (const Operation& operation : operations()) {
    for (int fatal = 0;; ++fatal, ++kills) {
      INFO(operation.name, ", call ", fatal);
      operation.prepare(path);
      auto bystander = bystander_for(operation, path);
      Child writer{[&](const Child::Tell&) {
        const DiskWatch watch{[calls = 0, fatal](const DiskCall&, const auto& perform) mutable {
          perform();
          return calls++ == fatal ? raise(SIGKILL) : 0;
        }};
        operation.run(path);
        return true;
      }};
      if (const int status = writer.wait(); status != killed) {
        REQUIRE(status == 0);
        REQUIRE(fatal >= 3);
        break;
      }
      if (bystander) {
        require_sound(path);
        static_cast<void>(bystander->write());
      }
      expect_all_or_nothing(operation, path);
    }
  }
  if (long_tests()) MESSAGE(kills, " kills");
}

}  // namespace
}  // namespace stemdb::testing
