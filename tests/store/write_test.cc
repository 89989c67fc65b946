// What writes promise: isolation, exact values, and growth of the schema.
#include <bit>
#include <limits>

#include "stemdb/store.h"
#include "tests/support/reference.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

struct WithStore {
  Scratch scratch;
  Store store = Store::open(scratch / "a.stem", Schema{}
                                                    .add(Channel::symbol("who"))
                                                    .add(Channel::number("speed"))
                                                    .add(Channel::text("note")));
};

TEST_CASE_FIXTURE(WithStore, "a write too large for memory stays unseen until it commits") {
  store.append(Event{Time{}}.set("who", "first"));
  const auto write_much = [&](Writer& writer) {
    for (int i = 0; i < 50; ++i)
      writer.append(Event{Time{i * 1s}}.set("who", "staged").set("note", noise(1 << 20, i)));
  };
  {
    Writer abandoned = store.write();
    write_much(abandoned);
    REQUIRE(store.info().file_bytes > 16 << 20);
    CHECK(store.size() == 1);
    check_refused(ErrorCode::busy, "already has a writer", [&] { return store.write(); });
  }
  CHECK_FALSE(store.has_label("who", "staged"));
  Writer writer = store.write();
  write_much(writer);
  writer.commit();
  CHECK(store.size() == 51);
  CHECK(store.get(51).value_or(Event{}).text("note").size() == 1 << 20);
}

TEST_CASE_FIXTURE(WithStore, "numbers and times come back bit for bit") {
  using Limits = std::numeric_limits<double>;
  const Vector values{
      0.0, -0.0, 0.1, 1e15 + 1, Limits::max(), Limits::lowest(), Limits::denorm_min()};
  for (const double value : values)
    store.append(Event{earliest_time, latest_time}.set("speed", value));
  const std::vector<Event> events = drain(store.between(latest_time, latest_time));
  REQUIRE(events.size() == values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    CHECK(std::bit_cast<std::uint64_t>(events[i].number("speed")) ==
          std::bit_cast<std::uint64_t>(values[i]));
    CHECK(events[i].time == earliest_time);
  }
  CHECK(store.recall(Cue{}.near("speed", Limits::max()))[0].event.id == 5);
}

TEST_CASE_FIXTURE(WithStore, "events from before a channel lack it") {
  store.append(Batch{.times = std::vector<Time>(10'000)});
  Store::open(scratch / "a.stem", Schema{}.add(Channel::set("objects")))
      .append(Event{Time{-1s}}.set("objects", {"b", "a", "b"}));
  const std::vector<Hit> hits = store.recall(Cue{}.is_not("objects", "c"));
  REQUIRE(hits.size() == 1);
  CHECK(hits[0].event.labels("objects") == Labels{"b", "a"});
  CHECK(store.info().channels.back().events == 1);
}

TEST_CASE_FIXTURE(WithStore, "single appends do not bloat the file") {
  for (int i = 0; i < 3'000; ++i)
    store.append(Event{Time{i * 1s}}.set("who", std::to_string(i % 50)));
  CHECK(store.info().file_bytes < 400'000);
  CHECK(store.info().blocks < 10);
}

TEST_CASE_FIXTURE(WithStore, "a missing folder is reported under the store's own name") {
  check_refused(ErrorCode::not_found,
                "none/b.stem':", [&] { Store::open(scratch / "none/b.stem", Schema{}); });
}

TEST_CASE_FIXTURE(WithStore, "a read-only handle refuses writes and creates nothing") {
  Store reader = Store::open(scratch / "a.stem", {.read_only = true});
  check_refused(ErrorCode::read_only, "read-only", [&] { reader.append(Event{Time{}}); });
  check_refused(ErrorCode::not_found, "b.stem",
                [&] { Store::open(scratch / "b.stem", Schema{}, {.read_only = true}); });
  check_refused(ErrorCode::invalid_argument, "this CPU runs only",
                [&] { Store::open(scratch / "a.stem", {.kernel = "mmx"}); });
  for (const std::string& kernel : supported_kernels())
    CHECK(Store::open(scratch / "a.stem", {.kernel = kernel}).info().kernel == kernel);
}

}  // namespace
}  // namespace stemdb::testing
