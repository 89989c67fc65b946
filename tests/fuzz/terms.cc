// Each line of the input is a term. A cue of those that parse is answered or refused.
#include <sstream>

#include "stemdb/syntax.h"
#include "tests/support/household.h"
#include "tests/support/scratch.h"

using namespace stemdb;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const Snapshot store = [] {
    const testing::Scratch scratch;
    testing::make_household(scratch / "s.stem");
    return Store::open(scratch / "s.stem").snapshot();
  }();
  static const Schema schema = store.schema();
  try {
    Cue cue;
    std::istringstream lines{std::string{data, size}};
    for (std::string line; std::getline(lines, line);) {
      cue.add(parse_term(line, schema, testing::household_day(5)));
    }
    for (const Hit& hit : store.recall(cue)) {
      if (!(hit.score > 0 && hit.score <= 1)) std::abort();
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_argument && error.code() != ErrorCode::not_found) throw;
  }
  return 0;
}
