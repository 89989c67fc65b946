// Recall from cues that are partial, rough or wrong.
#include "tools/demo/demo.h"

namespace stemdb::tools {

void recall_chapter(const Demo& demo) {
  demo.ask(
      "Which fights happened nearest the middle of the lobby?",
      {"recall", "STORE", "position=190,150", "--where", "activity=fighting", "--apart", "5m"});
  demo.ask("\"I saw p12 in a fight by the sofa on Tuesday.\" The day is wrong, and it shows:",
           {"recall", "STORE", "objects=p12", "activity=fighting", "landmark=sofa",
            "time=2017-01-03", "-k", "1", "--explain"});
  demo.ask("Who was here at night?",
           {"recall", "STORE", "--where", "time_of_day=22:00..06:00", "--distinct", "objects"});
  demo.ask("How did Monday's fight end?",
           {"between", "STORE", "2017-01-02T10:12:18", "2017-01-02T10:12:22"});
}

}  // namespace stemdb::tools
