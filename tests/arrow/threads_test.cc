// Large appends to a store that may use several threads.
#include <doctest/doctest.h>

#include "stemdb/arrow.h"
#include "stemdb/upkeep.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {

TEST_CASE("any number of threads stores the same events, in a sound file") {
  constexpr std::size_t rows = 170'000;
  Batch batch{.columns = {{.channel = "who"}, {.channel = "said"}, {.channel = "speed"}}};
  for (std::size_t i = 0; i < 500; ++i) batch.columns[0].labels.push_back("p" + std::to_string(i));
  batch.columns[1].labels = {"walking home", "running late"};
  for (std::size_t row = 0; row < rows; ++row) {
    batch.times.push_back(from_seconds(row));
    batch.columns[0].codes.push_back((row / 200 + row % 3) % 500);
    batch.columns[1].present.push_back(row % 50 == 0 ? 1 : 0);
    batch.columns[1].codes.push_back(row / 50 % 2);
    batch.columns[2].numbers.push_back(row * row % 1000);
  }
  Store source =
      Store::in_memory({{Channel::symbol("who"), Channel::text("said"), Channel::number("speed")}});
  source.append(batch);

  for (const unsigned threads : {2, 3, 64}) {
    CAPTURE(threads);
    const Scratch scratch;
    Store store = Store::open(scratch / "s.stem", Schema{}, {.threads = threads});
    append(store, to_arrow(source));
    CHECK(check(scratch / "s.stem").faults.empty());
    Cursor expected = source.select();
    std::size_t alike = 0;
    for (const Event& event : store.select()) alike += event == expected.next() ? 1 : 0;
    CHECK(alike == rows);
  }
}

}  // namespace stemdb::testing
