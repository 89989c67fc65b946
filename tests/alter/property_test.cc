// An altered store must answer as one that had the new schema from the start.
#include <fmt/format.h>

#include "stemdb/alter.h"
#include "tests/reliability/soundness.h"
#include "tests/support/generator.h"
#include "tests/support/small_blocks.h"

namespace stemdb::testing {
namespace {

/// A store with mistakes, made by working backwards from the generator's schema and events.
class Mistakes {
 public:
  explicit Mistakes(Generator& random) : schema(random.schema()) {
    const std::vector<Channel> right = std::exchange(schema.channels, {});
    const std::size_t shift = random.below(right.size());  // Any but 0 moves names in circles.
    for (std::size_t i = 0; i < right.size(); ++i) {
      if (random.chance(0.3)) {
        const std::string name = fmt::format("junk{}", i);
        schema.add(random.chance(0.5) ? Channel::symbol(name) : Channel::text(name));
        alteration.drop.push_back(name);
      }
      const std::string& name = right[(i + shift) % right.size()].name;
      alteration.rename[name] = right[i].name;
      Channel wrong = right[i];
      wrong.name = name;
      if (wrong.kind != Kind::set && wrong.kind != Kind::text && random.chance(0.6)) {
        alteration.kind.push_back(wrong);
        alteration.missing = {"(none)"};
        const bool fits_label = wrong.kind != Kind::symbol && wrong.dimensions < 100;
        wrong = fits_label && random.chance(0.5) ? Channel::symbol(name) : Channel::text(name);
      }
      schema.add(wrong);
    }
  }

  [[nodiscard]] Event spoil(const Event& right) const {
    Event wrong{right.time, right.end};
    for (const std::string& name : alteration.drop) wrong.set(name, "junk");
    for (const auto& [name, new_name] : alteration.rename) {
      const bool is_spelled = std::ranges::count(alteration.kind, name, &Channel::name) != 0;
      if (right.has(new_name)) {
        const Value& value = right.values.at(new_name);
        wrong.set(name, is_spelled ? spelled(value) : value);
      } else if (is_spelled && right.values.size() % 2 == 0) {
        wrong.set(name, "(none)");
      }
    }
    return wrong;
  }

  Schema schema;
  Alteration alteration;

 private:
  static Value spelled(const Value& value) {
    if (const auto* number = std::get_if<double>(&value)) return fmt::format("{:.16e}", *number);
    if (const auto* parts = std::get_if<Vector>(&value))
      return fmt::format("[{:.16e}]", fmt::join(*parts, ", "));
    if (const auto* place = std::get_if<GeoPoint>(&value))
      return fmt::format("{} {}", place->latitude, place->longitude);
    const auto* bits = std::get_if<Bits>(&value);
    if (bits == nullptr) return value;
    std::string text;
    for (const bool bit : *bits) text += bit ? '1' : '0';
    return text;
  }
};

auto hits_for(const Store& store, const Cue& cue) {
  std::vector<std::pair<EventId, double>> hits;
  for (const Hit& hit : store.recall(cue)) hits.emplace_back(hit.event.id, hit.score);
  return hits;
}

TEST_CASE("altering in the middle of a write gives the store that was right from the start") {
  for (std::uint64_t seed = 1; seed <= (long_tests() ? 300 : 20); ++seed) {
    CAPTURE(seed);
    Generator random{seed};
    const Mistakes mistakes{random};
    const auto events = random.events(seed % 10 == 0 ? 6000 : 10 + random.below(400));
    const std::size_t committed = random.below(events.size());
    const std::size_t pending = committed + random.below(events.size() - committed);
    Store right = Store::in_memory(random.schema());
    right.append(events);

    const Scratch scratch;
    const auto path = scratch / "s.stem";
    Store store = Store::open(path, mistakes.schema);
    Writer first = store.write();
    for (std::size_t i = 0; i < committed; ++i) first.append(mistakes.spoil(events[i]));
    first.commit();
    if (seed % 3 == 0 && committed != 0) rebuild_with_small_blocks(store, 7, 3);
    Writer writer = store.write();
    for (std::size_t i = committed; i < pending; ++i) writer.append(mistakes.spoil(events[i]));
    const Snapshot before = writer.snapshot();
    alter(writer, mistakes.alteration);
    for (std::size_t i = pending; i < events.size(); ++i) writer.append(events[i]);
    CHECK(store.schema() == mistakes.schema);
    writer.commit();

    require_sound(path);
    REQUIRE(picture_of(store) == picture_of(right));
    for (int i = 0; i < 20; ++i) {
      const Cue cue = random.cue(events);
      REQUIRE(hits_for(store, cue) == hits_for(right, cue));
    }
    CHECK(before.size() == pending);
    for (const Event& event : before.select())
      REQUIRE(event.values == mistakes.spoil(events[event.id - 1]).values);
  }
}

TEST_CASE("an alteration too large for memory is staged, and is all or nothing") {
  const Scratch scratch;
  const auto path = scratch / "s.stem";
  Store store = Store::open(path, Schema{.channels = {Channel::symbol("said")}});
  const auto fill = [](Writer& writer, int from, int to) {
    for (int i = from; i < to; ++i)
      writer.append(Event{household_day(i)}.set("said", noise(4000, i)));
  };
  for (const bool commits : {false, true}) {
    {
      Writer writer = store.write();
      fill(writer, 0, 9000);
      alter(writer, {.kind = {Channel::text("said")}});
      fill(writer, 9000, 9001);
      if (commits) writer.commit();
    }
    CHECK(store.size() == (commits ? 9001 : 0));
    CHECK(store.schema().channel("said").kind == (commits ? Kind::text : Kind::symbol));
  }
  require_sound(path);
  for (const Event& event : store.select())
    REQUIRE(event.text("said") == noise(4000, event.id - 1));
}

}  // namespace
}  // namespace stemdb::testing
