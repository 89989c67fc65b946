// What converts, to what, and what is said of the rest.
#include <fmt/core.h>

#include "stemdb/alter.h"
#include "tests/reliability/soundness.h"

namespace stemdb::testing {
namespace {

Time second_at(std::int64_t count) { return household_day(0) + std::chrono::seconds{count}; }

Store store_with(const Channel& channel, const std::vector<Value>& values) {
  Store store = Store::in_memory(Schema{.channels = {channel}});
  Writer writer = store.write();
  std::int64_t tick = 0;
  for (const Value& value : values)
    writer.append(Event{second_at(tick++)}.set(channel.name, value));
  writer.commit();
  return store;
}

TEST_CASE("a value converts if it keeps what was typed") {
  const Channel symbol = Channel::symbol("c");
  const Channel set = Channel::set("c");
  const Channel text = Channel::text("c");
  const Channel number = Channel::number("c");
  const Channel pair = Channel::vector("c", 2);
  const Channel geo = Channel::geo("c");
  const Channel bits = Channel::bits("c", 2);
  const Channel embedding = Channel::embedding("c", 2);
  struct Case {
    Channel from;
    Value value;
    Channel to;
    std::optional<Value> converted{};
  };
  const std::vector<Case> cases{
      {symbol, "ann", text, "ann"},
      {symbol, "", text, ""},
      {text, "ann", symbol, "ann"},
      {text, std::string(4097, 'a'), symbol},
      {symbol, "-7.50", number, -7.5},
      {text, " 1e3 ", number, 1000.0},
      {symbol, "0", number, 0.0},
      {symbol, "0.10000000000000001", number, 0.1},
      {symbol, "1700000000000001", number, 1700000000000001.0},
      {symbol, "007", number},
      {symbol, "-01.5", number},
      {symbol, "10000000000000000000", number},
      {symbol, "9007199254740993", number},
      {symbol, "0.12345678901234567890123", number},
      {symbol, "7,5", number},
      {symbol, "NaN", number},
      {symbol, "", number},
      {number, 219000111.0, symbol, "219000111"},
      {number, 0.1, text, "0.1"},
      {symbol, "a | b", set, Labels{"a", "b"}},
      {symbol, "a|a", set},
      {symbol, "a||b", set},
      {symbol, "a+b", {.name = "c", .kind = Kind::set, .separator = "+"}, Labels{"a", "b"}},
      {set, Labels{"a|b"}, symbol, "a|b"},
      {set, Labels{"a", "b"}, symbol},
      {set, Labels{}, symbol},
      {set, Labels{"a", "b"}, text, "a|b"},
      {set, Labels{"a|b", "c"}, text},
      {set, Labels{"7"}, number, 7.0},
      {set, Labels{"7", "8"}, number},
      {pair, Vector{7, 8}, set, Labels{"7", "8"}},
      {pair, Vector{7, 7}, set},
      {symbol, "1,2", pair, Vector{1, 2}},
      {symbol, "[0.5  1.]", pair, Vector{0.5, 1}},
      {symbol, "1,2,3", pair},
      {symbol, "1,05", pair},
      {symbol, "(50.1, 14.4)", geo, GeoPoint{50.1, 14.4}},
      {pair, Vector{50, 14}, geo, GeoPoint{50, 14}},
      {pair, Vector{95, 14}, geo},
      {geo, GeoPoint{50, 14}, pair, Vector{50, 14}},
      {geo, GeoPoint{50.5, 14}, text, "50.5,14"},
      {pair, Vector{0, 1}, bits, Bits{false, true}},
      {pair, Vector{0, 2}, bits},
      {bits, Bits{true, false}, pair, Vector{1, 0}},
      {bits, Bits{false, true}, symbol, "01"},
      {symbol, "01", bits, Bits{false, true}},
      {pair, Vector{0.1, 2}, embedding, Vector{0.1F, 2}},
      {pair, Vector{1e300, 2}, embedding},
      {embedding, Vector{0.1, 2}, text, "0.1,2"},
      {number, 3.0, pair},
  };
  for (const Case& each : cases) {
    CAPTURE(&each - cases.data());
    Store store = store_with(each.from, {each.value});
    const Altered altered = alter(store, {.kind = {each.to}, .allow_loss = true});
    CHECK(altered.conversions.at(0).unconverted == (each.converted ? 0 : 1));
    const Event event = store.get(1).value();
    CHECK((event.has("c") ? std::optional{event.values.at("c")} : std::nullopt) == each.converted);
  }
}

TEST_CASE("values that do not convert are counted, and lost only on request") {
  std::vector<Value> values(3, "5");
  for (int i = 0; i < 20'000; ++i) {
    values.emplace_back(i % 5000 == 1 ? "deep" : fmt::format("x{}", i));
    if (i >= 19'000 && i % 100 == 0) values.emplace_back("late");
  }
  values.emplace_back("unknown");
  Store store = store_with(Channel::symbol("depth"), values);
  const std::string before = picture_of(store);
  Alteration alteration{.kind = {Channel::number("depth")}, .missing = {"unknown"}};
  check_refused(ErrorCode::invalid_argument, "20010 of the values of 'depth' would not convert",
                [&] { alter(store, alteration); });
  alteration.preview = true;
  const Altered preview = alter(store, alteration);
  CHECK(picture_of(store) == before);
  const Altered::Conversion& found = preview.conversions.at(0);
  CHECK(found.converted == 3);
  CHECK(found.missing == 1);
  CHECK(found.misfits.at(0) == Altered::Misfit{"late", 10, 19'005});
  CHECK(store.get(found.misfits.at(1).event)->label("depth") == found.misfits.at(1).text);

  alteration.preview = false;
  alteration.allow_loss = true;
  CHECK(alter(store, alteration) == preview);
  CHECK(store.size() == values.size());
}

TEST_CASE("dimensions come from the values, and settings stay where they apply") {
  Store store = store_with(Channel::symbol("c"), {"1,2,3", "1,2", "4,5", "?"});
  const Altered altered =
      alter(store, {.kind = {Channel::vector("c", 0, {9})}, .allow_loss = true});
  CHECK(altered.conversions.at(0).converted == 2);
  CHECK(alter(store, {.kind = {Channel::vector("c", 0)}}).empty());
  Channel single = Channel::vector("c", 0);
  single.precision = Precision::float32;
  store.append(Event{second_at(9)}.set("c", {0.1, 1}));
  CHECK(alter(store, {.kind = {single}}).conversions.at(0).rounded == 1);
  CHECK(store.schema().channel("c").scale == Vector{9});
  alter(store, {.kind = {Channel::geo("c")}});
  CHECK(store.schema().channel("c") == Channel::geo("c"));

  Store words = store_with(Channel::symbol("c"), {"ann"});
  check_refused(ErrorCode::invalid_argument, "add :N to the kind",
                [&] { alter(words, {.kind = {Channel::vector("c", 0)}}); });
}

TEST_CASE("a number can mean no value") {
  Store store = store_with(Channel::number("c"), {1.0, -999.0});
  alter(store, {.kind = {Channel::number("c")}, .missing = {"-999"}});
  CHECK(store.get(1)->has("c"));
  CHECK(!store.get(2)->has("c"));
}

}  // namespace
}  // namespace stemdb::testing
