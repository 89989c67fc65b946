// An agent keeps one user's notes, recalls them by words, person and rough time, and corrects one.
#include <stemdb/store.h>

#include <iomanip>
#include <iostream>

using namespace std::chrono_literals;
using stemdb::Channel;
using stemdb::Cue;
using stemdb::Event;

namespace {

void show(const std::vector<stemdb::Hit>& hits) {
  for (const auto& hit : hits) {
    std::cout << std::fixed << std::setprecision(2) << hit.score << "  " << hit.event.text("note")
              << "  [met:";
    for (const auto& match : hit.matches) {
      for (const auto& word : match.words) {
        if (word.distance) std::cout << ' ' << word.word;
      }
    }
    std::cout << "]\n";
  }
}

}  // namespace

int main(int argc, char** argv) try {
  stemdb::Schema schema;
  schema.add(Channel::text("note")).add(Channel::symbol("who")).add(Channel::symbol("topic"));
  schema.add(Channel::symbol("user"));
  schema.time_scale = std::chrono::days{30};  // A note that is a month off matches by half.
  auto notes =
      stemdb::Store::open(argc > 1 ? argv[1] : "agent.stem", schema).scoped({{"user", "u1"}});

  const auto note = [](std::chrono::sys_days day, const char* who, const char* topic,
                       const char* text) {
    return Event{day}.set("who", who).set("topic", topic).set("note", text);
  };
  notes.append(note(2025y / 1 / 20, "designer", "budget", "The launch budget needs cutting."));
  notes.append(note(2025y / 3 / 4, "accountant", "budget", "Budgets for the launch are approved."));
  notes.append(note(2025y / 3 / 11, "designer", "calls", "Prefers calls in the morning."));
  notes.append(note(2025y / 4 / 2, "designer", "budget", "Launching needs a logo in the budget."));
  Event last = note(2025y / 9 / 15, "accountant", "budget", "The budget was underspent.");
  const stemdb::EventId id = notes.append(last).id;

  std::cout << "What did the designer say about the launch budget, some time in March?\n";
  show(notes.recall(
      Cue{}
          .words("note", "What about the launch budget?")
          .is("who", "designer")
          .during(std::chrono::sys_days{2025y / 3 / 1}, std::chrono::sys_days{2025y / 3 / 31})
          .weight("who", 0.2)
          .weight("time", 0.4)
          .top(3)));

  notes.replace(id, last.set("note", "The budget was overspent."));
  std::cout << "How does the budget stand now?\n";
  show(notes.recall(Cue{}.words("note", "budget").latest("topic")));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
