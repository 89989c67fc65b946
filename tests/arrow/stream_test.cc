// The streams by themselves. tests/python has them meet other producers and consumers.
#include <doctest/doctest.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <thread>

#include "stemdb/arrow.h"
#include "stemdb/upkeep.h"
#include "tests/support/generator.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"

#undef assert
#define assert(condition) CHECK(static_cast<bool>(condition))

namespace stemdb::testing {
namespace {

std::vector<Event> without_ids(const Reader& reader, const Selection& selection = {}) {
  std::vector<Event> events;
  for (const Event& event : reader.select(selection)) events.emplace_back(event).id = 0;
  return events;
}

Store with_rooms(Store store, std::size_t count) {
  Batch batch{.columns = {{.channel = "room", .labels = {"hall", "study"}}}};
  for (std::size_t i = 0; i < count; ++i) {
    batch.times.push_back(from_seconds(i));
    batch.columns[0].codes.push_back(i % 2);
  }
  store.add_channel(Channel::symbol("room"));
  store.append(batch);
  return store;
}

/// Passes on a store's stream, and lets `alter` spoil its second batch.
struct Spoiler {
  static Spoiler& of(ArrowArrayStream* self) { return *static_cast<Spoiler*>(self->private_data); }

  ArrowArrayStream stream() {
    return {[](ArrowArrayStream* self, ArrowSchema* out) {
              return of(self).inner.get_schema(&of(self).inner, out);
            },
            [](ArrowArrayStream* self, ArrowArray* out) {
              Spoiler& own = of(self);
              const int code = own.inner.get_next(&own.inner, out);
              return ++own.batches == 2 ? own.alter(*out) : code;
            },
            [](ArrowArrayStream* /*self*/) { return "the cable broke"; },
            [](ArrowArrayStream* self) {
              of(self).inner.release(&of(self).inner);
              self->release = nullptr;
            },
            this};
  }

  ArrowArrayStream inner;
  std::function<int(ArrowArray&)> alter;
  int batches = 0;
};

}  // namespace

TEST_CASE("the example in the manual does what it says"){
#include "arrow_example.inc"
}

TEST_CASE("random events, selections and hits make the same events in a new store") {
  for (std::uint64_t seed = 1; seed <= (long_tests() ? 200 : 12); ++seed) {
    CAPTURE(seed);
    Generator generator{seed};
    Store store = Store::in_memory(generator.schema());
    const std::vector<Event> events = generator.events(1 + generator.below(400));
    store.append(events);

    Store whole = Store::in_memory();
    CHECK(append(whole, to_arrow(store)).count == events.size());
    CHECK(whole.schema() == store.schema());
    CHECK(without_ids(whole) == without_ids(store));

    const Selection selection{generator.interval(events), generator.filter(events)};
    Store part = Store::in_memory();
    append(part, to_arrow(store, selection));
    CHECK(without_ids(part) == without_ids(store, selection));

    const std::vector<Hit> hits = store.recall(generator.cue(events));
    const AppendedEvents added = append(whole, to_arrow(store.schema(), hits));
    REQUIRE(added.count == hits.size());
    for (std::size_t i = 0; i < hits.size(); ++i) {
      Event expected = hits[i].event;
      expected.id = added.first + i;
      CHECK(whole.get(expected.id) == expected);
    }
  }
}

TEST_CASE("a count has the columns that the command prints") {
  const Store store = with_rooms(Store::in_memory(), 5);
  const Counting counting{.by = {"room"}};
  ArrowArrayStream stream = to_arrow(store.schema(), counting, store.count(counting));
  ArrowSchema schema;
  ArrowArray groups;
  REQUIRE(stream.get_schema(&stream, &schema) == 0);
  REQUIRE(stream.get_next(&stream, &groups) == 0);
  stream.release(&stream);
  std::string names;
  for (const ArrowSchema* column : std::span(schema.children, schema.n_children))
    names += column->name + std::string{" "};
  CHECK(names == "room _events _covered _first _last ");
  const auto* events = static_cast<const std::int64_t*>(groups.children[1]->buffers[1]);
  CHECK(std::vector(events, events + groups.length) == std::vector<std::int64_t>{3, 2});
  schema.release(&schema);
  groups.release(&groups);
  check_refused(ErrorCode::invalid_argument, "not those of this count",
                [&] { return to_arrow(store.schema(), {}, store.count(counting)); });
}

TEST_CASE("a stream outlives its store, and a column its batch, on any thread") {
  const Scratch scratch;
  ArrowArrayStream stream = to_arrow(with_rooms(Store::open(scratch / "s.stem", Schema{}), 70'000));
  ArrowArray batch{};
  std::thread{[&] {
    stream.get_next(&stream, &batch);
    stream.release(&stream);
  }}.join();
  CHECK((stream.release == nullptr));
  CHECK_NOTHROW(Store::destroy(scratch / "s.stem"));
  REQUIRE(batch.length == 65'536);
  ArrowArray rooms = std::exchange(*batch.children[3], {});
  batch.release(&batch);
  CHECK(std::string_view{static_cast<const char*>(rooms.dictionary->buffers[2]), 9} == "hallstudy");
  std::thread{[&] { rooms.release(&rooms); }}.join();
  CHECK((rooms.release == nullptr));
}

TEST_CASE("damage is an error of the stream, and never its end") {
  const Scratch scratch;
  const std::string label = noise(40);
  Store::open(scratch / "s.stem", Schema{}.add(Channel::symbol("room")))
      .append(Event{now()}.set("room", label));
  std::string bytes(std::filesystem::file_size(scratch / "s.stem"), '\0');
  std::ifstream{scratch / "s.stem"}.read(bytes.data(), std::ssize(bytes));
  bytes.at(bytes.find(label)) ^= 1;
  std::ofstream{scratch / "damaged.stem"} << bytes;

  ArrowArrayStream stream = to_arrow(Store::open(scratch / "damaged.stem"));
  ArrowArray batch;
  for (int i = 0; i < 2; ++i) CHECK(stream.get_next(&stream, &batch) == EIO);
  CHECK(std::strstr(stream.get_last_error(&stream), "damaged") != nullptr);
  stream.release(&stream);
}

TEST_CASE("a producer that fails or contradicts itself changes nothing, and is released") {
  const Store source = with_rooms(Store::in_memory(), 70'000);
  const auto check = [&](ErrorCode code, const std::string& cause, auto alter) {
    Store store = Store::in_memory();
    Spoiler spoiler{to_arrow(source), alter};
    check_refused(code, cause, [&] { append(store, spoiler.stream()); });
    CHECK((spoiler.inner.release == nullptr));
    CHECK(store.size() == 0);
    CHECK(store.schema().is_blank());
  };
  check(ErrorCode::io, "the cable broke", [](ArrowArray& batch) {
    batch.release(&batch);
    return EIO;
  });
  const std::string invalid = "column 'room' is not a valid Arrow array";
  check(ErrorCode::invalid_argument, invalid,
        [](ArrowArray& batch) { return batch.children[3]->dictionary->length = 1, 0; });
  check(ErrorCode::invalid_argument, invalid,
        [](ArrowArray& batch) { return batch.children[3]->length = 5, 0; });
  check(ErrorCode::invalid_argument, invalid,
        [](ArrowArray& batch) { return batch.children[3]->n_buffers = 1, 0; });
}

}  // namespace stemdb::testing
