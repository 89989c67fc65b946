// Questions to the lobby: cues that are partial, rough or wrong, and what two fields learn from it.
#include <fmt/core.h>

#include "io/text/text.h"
#include "stemdb/nodes.h"
#include "stemdb/store.h"
#include "tools/demo/demo.h"

namespace stemdb::tools {
namespace {

void learn_places_and_routines(const Demo& demo) {
  Store store = Store::open(demo.lobby);
  store.add_field({.name = "place", .channels = {"position", "landmark"}, .vigilance = {0.85}});
  store.add_field({.name = "routine",
                   .channels = {"objects", "activity", "place", "time_of_day"},
                   .vigilance = {0, 1, 1, 0.9}});
  Demo::say(fmt::format("Two fusion ART fields have now sorted those events into {} and {}.",
                        io::counted(Nodes{store, "place"}.size(), "place"),
                        io::counted(Nodes{store, "routine"}.size(), "routine")));
}

}  // namespace

void recall_chapter(const Demo& demo) {
  demo.ask(
      "Which fights happened nearest the middle of the lobby?",
      {"recall", "STORE", "position=190,150", "--where", "activity=fighting", "--apart", "5m"});
  demo.ask("\"I saw p12 in a fight by the sofa on Tuesday.\" The day is wrong, and it shows:",
           {"recall", "STORE", "objects=p12", "activity=fighting", "landmark=sofa",
            "time=2017-01-03", "-k", "1", "--explain"});
  demo.ask("Who was here at night?",
           {"recall", "STORE", "--where", "time_of_day=22:00..06:00", "--distinct", "objects"});
  demo.ask("Who walked in, fought, and ran off?",
           {"recall", "STORE", "activity=walking", "then", "activity=fighting", "then",
            "activity=running", "--by", "objects", "--gap", "1m", "-k", "4"});
  demo.ask(
      "For how long was someone resting each day?",
      {"count", "STORE", "--where", "activity=resting", "--per", "day", "--until-next", "objects"});
  demo.ask("How did Monday's fight end?",
           {"between", "STORE", "2017-01-02T10:12:18", "2017-01-02T10:12:22"});
}

void fields_chapter(const Demo& demo) {
  learn_places_and_routines(demo);
  demo.ask("Which are the busiest places?",
           {"recall", "STORE", "--in", "place", "--where", "position=*", "-k", "4"});
  demo.ask("Where is the sofa?", {"complete", "STORE", "--in", "place", "landmark=sofa"});
  demo.ask("What usually happens at this spot in the morning?",
           {"recall", "STORE", "--in", "routine", "--where", "position=200,260", "--where",
            "time_of_day=06:00..11:00", "-k", "3"});
}

}  // namespace stemdb::tools
