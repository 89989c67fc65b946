// A month at home: learned, consolidated, aged and reconstructed.
#include "io/text/text.h"
#include "stemdb/store.h"
#include "tools/demo/demo.h"
#include "tools/demo/home.h"

namespace stemdb::tools {

void episodes_chapter(const Demo& demo) {
  using namespace std::chrono;
  const std::string path = demo.home;
  Home home;
  std::vector<Event> month;
  for (int day = 1; day <= 30; ++day) {
    const auto oddity = day == 23   ? Home::Oddity::leak
                        : day == 27 ? Home::Oddity::sleepless
                                    : Home::Oddity::none;
    const auto events = home.day(sys_days{2017y / June / day}, oddity);
    month.insert(month.end(), events.begin(), events.end());
  }
  Store::open(path, Home::schema()).append(month);
  Demo::say("A second store holds a simulated month at home, in " +
            io::counted(month.size(), "event") + ".");

  demo.ask("How does a day usually go?",
           {"episodes", "learn", path, "--observe", "action", "--goals", "part,activity,task",
            "--time", "..2017-06-20"});
  demo.ask("Keep only what that script could not have guessed:", {"episodes", "consolidate", path});
  demo.ask("Which days were odd?", {"episodes", "list", path, "--by", "surprise", "--limit", "3"});
  demo.ask("Four months on, the lesser details have faded:",
           {"episodes", "forget", path, "--at", "2017-11-01", "--yes"});
  demo.ask("What happened on the 23rd?", {"episodes", "show", path, "23", "--depth", "2"});
  demo.ask("When did the plumber come?", {"recall", path, "task=plumber", "--in", "mems"});
}

}  // namespace stemdb::tools
