// An agent keeps notes, and recalls them by meaning, person and rough time in one cue.
#include <stemdb/store.h>

#include <cstdint>
#include <iomanip>
#include <iostream>
#include <sstream>

using namespace std::chrono_literals;
using stemdb::Channel;
using stemdb::Cue;

namespace {

constexpr std::size_t dimensions = 256;

// Stands in for an embedding model: it counts words, each in a slot of its own or nearly.
stemdb::Vector embed(const std::string& text) {
  stemdb::Vector counts(dimensions);
  std::istringstream words{text};
  for (std::string word; words >> word;) {
    std::uint32_t slot = 0;
    for (const char letter : word) slot = slot * 31 + static_cast<unsigned char>(letter);
    counts[slot % dimensions] += 1;
  }
  return counts;
}

}  // namespace

int main(int argc, char** argv) try {
  stemdb::Schema schema;
  schema.add(Channel::text("note")).add(Channel::embedding("meaning", dimensions));
  schema.add(Channel::set("people"));
  schema.time_scale = std::chrono::days{30};  // A note that is a month off matches by half.
  auto store = stemdb::Store::open(argc > 1 ? argv[1] : "agent.stem", schema);

  auto writer = store.write();
  const auto note = [&](std::chrono::sys_days day, const char* person, const std::string& text) {
    writer.append(
        stemdb::Event{day}.set("note", text).set("meaning", embed(text)).set("people", {person}));
  };
  note(2025y / 1 / 20, "designer", "the launch budget needs cutting");
  note(2025y / 3 / 4, "accountant", "the launch budget is approved");
  note(2025y / 3 / 11, "designer", "prefers calls in the morning");
  note(2025y / 4 / 2, "designer", "the launch budget should cover a new logo");
  note(2025y / 9 / 15, "designer", "the launch budget was overspent");
  writer.commit();

  std::cout << "What did the designer say about the launch budget, some time in March?\n";
  const Cue cue =
      Cue{}
          .near("meaning", embed("launch budget"))
          .weight("meaning", 2)
          .is("people", "designer")
          .during(std::chrono::sys_days{2025y / 3 / 1}, std::chrono::sys_days{2025y / 3 / 31})
          .top(3);
  std::cout << std::fixed << std::setprecision(2);
  for (const auto& hit : store.recall(cue)) {
    std::cout << hit.score << "  " << hit.event.text("note") << "\n    ";
    for (const auto& match : hit.matches)
      std::cout << "  " << match.channel << ' ' << match.similarity;
    std::cout << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
