// What dump prints, import reads as the same events.
#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <random>

#include "stemdb/store.h"
#include "tests/import/importing.h"

namespace stemdb::testing {
namespace {

class Awkward {
 public:
  explicit Awkward(unsigned seed) : random_(seed) {}

  std::string label() {
    static const Labels pieces{"",       " ",
                               "\t",     "\n",
                               "\r",     "\"",
                               "'",      ",",
                               ";",      "|",
                               "=",      "-",
                               "+",      "@",
                               "[",      "]",
                               "NA",     "null",
                               "007",    "1",
                               "1.5",    "nan",
                               "\x1b",   "é",
                               "\\N",    "a",
                               "{",      "time",
                               "\\",     "#",
                               "\u00A0", "\uFEFF",
                               {'\0'},   "1234567890123456"};
    std::string text;
    for (auto count = random_() % 3 + 1; count > 0; --count)
      text += pieces[random_() % pieces.size()];
    return text;
  }

  double number() {
    const double any = std::bit_cast<double>(random_());
    const auto whole =
        static_cast<double>(static_cast<std::int64_t>(random_()) >> (random_() % 64));
    return random_() % 2 == 0 && std::isfinite(any) ? any
           : random_() % 2 == 0                     ? whole
                                                    : whole / 1000;
  }

  Event event(int index) {
    Event event{Time{Duration{index * 1'000'003LL}}};
    const auto sometimes = [&](const char* channel, Value value) {
      if (random_() % 4 != 0) event.set(channel, std::move(value));
    };
    if (random_() % 2 == 0) event.end = event.time + Duration{random_() % 1'000'000};
    Labels labels(random_() % 3);
    for (std::string& each : labels) each = label();
    sometimes("Who Else", label());
    sometimes("tag_id", random_() % 2 == 0 ? std::to_string(random_() % 99) : label());
    sometimes("-with", labels);
    sometimes("barred", labels);
    sometimes("note", label());
    sometimes("x", number());
    sometimes("y", number());
    sometimes("at", Vector{number(), number()});
    sometimes("parts", Vector{number(), number()});
    sometimes("lit", Bits{random_() % 2 == 0, true});
    sometimes("fix", GeoPoint{std::fmod(number(), 90), std::fmod(number(), 180)});
    return event;
  }

 private:
  std::mt19937_64 random_;
};

std::vector<Event> events_in(const std::filesystem::path& store) {
  std::vector<Event> events;
  for (const Event& event : Store::open(store).select()) events.push_back(event);
  return events;
}

TEST_CASE("awkward values survive dump and import, with or without the schema") {
  Schema schema{.zone = "Asia/Kathmandu"};
  schema.add(Channel::symbol("Who Else")).add(Channel::symbol("tag_id")).add(Channel::set("-with"));
  schema.add(Channel{.name = "barred", .kind = Kind::set, .separator = "|"});
  schema.add(Channel::text("note")).add(Channel::number("x")).add(Channel::number("y"));
  schema.add(Channel::vector("at", 2)).add(Channel::bits("lit", 2)).add(Channel::geo("fix"));
  schema.add(
      Channel{.name = "parts", .kind = Kind::vector, .dimensions = 2, .columns = {"u", "v"}});
  for (unsigned seed = 0; seed < (long_tests() ? 100U : 3U); ++seed) {
    const Cli cli;
    Awkward awkward{seed};
    std::vector<Event> given(1000);
    for (int i = 0; i < 1000; ++i) given[i] = awkward.event(i);
    Store::open(cli.path("s"), schema).append(given);
    const auto stored = events_in(cli.path("s"));
    for (const std::string format : {"csv", "jsonl"}) {
      for (const std::string options : {"", "--schema s.toml"}) {
        INFO("seed ", seed, ", ", format, " ", options);
        cli.succeed(
            fmt::format("rm -f t t-lock; stemdb schema s > s.toml\n"
                        "stemdb dump s --format {} | stemdb import t - {}",
                        format, options));
        const auto copied = events_in(cli.path("t"));
        REQUIRE(copied.size() == given.size());
        for (std::size_t i = 0; i < copied.size(); ++i) {
          REQUIRE_MESSAGE(
              (copied[i] == stored[i]),
              cli.succeed(fmt::format(
                  "for s in s t; do stemdb dump $s --format jsonl | sed -n {}p; done", i + 1)));
        }
      }
    }
  }
}

}  // namespace
}  // namespace stemdb::testing
