// What most of these tests ask of a store.
#pragma once

#include <doctest/doctest.h>

#include <sstream>

#include "stemdb/upkeep.h"
#include "tests/support/household.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {

inline std::string text_of(const std::vector<Fault>& faults) {
  std::string text;
  for (const Fault& fault : faults) text += fault.what + "\n";
  return text;
}

inline void require_sound(const std::filesystem::path& store) {
  REQUIRE(text_of(check(store).faults) == "");
}

inline std::string archive_of(const std::filesystem::path& store) {
  std::string text;
  write_archive(store, [&](std::string_view line) { text += line; });
  return text;
}

inline Contents restore_text(const std::string& archive, const std::filesystem::path& target) {
  std::istringstream input{archive};
  return restore(input, target);
}

/// The file that make_household() makes, made once.
inline const std::string& household_bytes() {
  static const std::string bytes = [] {
    const Scratch scratch;
    make_household(scratch / "h.stem");
    return read_file(scratch / "h.stem");
  }();
  return bytes;
}

/// A doctest fixture.
struct Household {
  Household() { write_file(path, household_bytes()); }

  Scratch scratch;
  std::filesystem::path path = scratch / "home.stem";
  std::filesystem::path other = scratch / "other.stem";
};

}  // namespace stemdb::testing
