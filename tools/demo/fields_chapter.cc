// Places and routines, which two fields learn from the lobby.
#include <fmt/core.h>

#include "io/text/text.h"
#include "stemdb/nodes.h"
#include "stemdb/store.h"
#include "tools/demo/demo.h"

namespace stemdb::tools {
namespace {

void learn_places_and_routines(const Demo& demo) {
  Store store = Store::open(demo.store);
  store.add_field({.name = "place", .channels = {"position", "landmark"}, .vigilance = {0.85}});
  store.add_field({.name = "routine",
                   .channels = {"objects", "activity", "place", "time_of_day"},
                   .vigilance = {0, 1, 1, 0.9}});
  Demo::say(fmt::format("Two fusion ART fields have now sorted those events into {} and {}.",
                        io::counted(Nodes{store, "place"}.size(), "place"),
                        io::counted(Nodes{store, "routine"}.size(), "routine")));
}

}  // namespace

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
