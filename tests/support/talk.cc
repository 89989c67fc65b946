#include "tests/support/talk.h"

namespace stemdb::testing {

Talk::Talk(std::uint64_t seed)
    : random_(seed),
      users_(1 + below(6)),
      vocabulary_(one_in(2) ? 12 : 3000),
      most_words_(seed % 2 == 0 ? 3 : 30),
      late_(seed % 3 == 0 ? 1'000'000 : 1 + below(40)),
      pace_(seed % 7 == 6 ? 1 : 3) {}

Schema Talk::schema() {
  return {{Channel::symbol("user"), Channel::symbol("topic"), Channel::set("people"),
           Channel::number("mood", {10}), Channel::text("text")}};
}

std::string Talk::words(std::size_t most) {
  std::string text;
  for (std::size_t left = 1 + below(most); left != 0; --left)
    text += "w" + std::to_string(below(1 + below(1 + below(vocabulary_)))) + ' ';
  return text;
}

std::vector<Event> Talk::events(std::size_t count) {
  std::vector<Event> events;
  for (made_ += count; events.size() < count;) {
    clock_ += below(pace_);
    Event& event =
        events.emplace_back(one_in(late_) ? moment() : Time{std::chrono::seconds{clock_}});
    const std::string who = user();
    event.set("user", who).set("mood", 1000.0 * who.back());
    if (!one_in(4)) event.set("topic", who + (one_in(50) ? std::to_string(below(40)) : ""));
    if (one_in(30))
      event.set("people", Labels{"p" + std::to_string(below(4)), "q" + std::to_string(below(4))});
    if (!one_in(10)) event.set("text", one_in(30) ? "" : words(most_words_));
  }
  return events;
}

Cue Talk::filter() {
  Cue filter;
  if (one_in(3)) filter.is("user", user());
  if (one_in(8)) filter.during(moment(), latest_time);
  if (one_in(8)) filter.id(0, below(made_));
  if (one_in(8)) filter.words("text", words(2));
  if (one_in(8)) filter.unless(Cue{}.words("text", words(2)));
  for (const char* channel : {"topic", "people", "user"}) {
    if (one_in(10)) filter.latest(channel);
  }
  return filter;
}

Cue Talk::cue() {
  Cue cue = Cue{}.words("text", words(6)).where(filter()).top(one_in(4) ? 300 : 1 + below(10));
  if (!one_in(3)) cue.context(one_in(8) ? 64 : 1 + below(5));
  if (one_in(3)) cue.is("user", user()).weight("user", 0.2);
  if (one_in(3)) cue.at(moment()).weight("time", 0.4).scale("time", {100});
  if (one_in(8)) cue.vigilance("text", one_in(2) ? 1 : 0.4);
  if (one_in(10)) cue.distinct("topic");
  return cue;
}

}  // namespace stemdb::testing
