// A store whose every whole commit can be told from a wrong one, as a doctest fixture.
#pragma once

#include "tests/reliability/soundness.h"

namespace stemdb::testing {

// Each commit adds ten events that carry their own ids, and records the count.
struct Ledger {
  Ledger() { Store::open(path, Schema{}.add(Channel::number("n", {1})).add(Channel::text("pad"))); }

  static void add_ten(Store& store, std::size_t padding = 0) {
    Writer writer = store.write();
    int count = std::stoi(writer.property("count").value_or("0"));
    for (int i = 0; i < 10; ++i) {
      ++count;
      writer.append(Event{Time{Duration{count * 7919 % 1000}}}
                        .set("n", count)
                        .set("pad", noise(padding, count)));
    }
    writer.set_property("count", std::to_string(count));
    writer.commit();
  }

  static bool adds_up(const Snapshot& snapshot) {
    std::uint64_t count = 0;
    for (const Event& event : snapshot.select()) {
      if (event.number("n") != static_cast<double>(event.id)) return false;
      ++count;
    }
    return count % 10 == 0 &&
           (count == 0 || snapshot.properties().at("count") == std::to_string(count));
  }

  Scratch scratch;
  std::filesystem::path path = scratch / "s.stem";
};

}  // namespace stemdb::testing
