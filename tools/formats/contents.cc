#include "tools/formats/contents.h"

#include "tools/formats/text.h"

namespace stemdb::tools {

std::string describe(const Contents& contents) {
  std::string text = counted(contents.events, "event");
  const auto add = [&](std::uint64_t count, std::string_view noun) {
    if (count != 0) text += ", " + counted(count, noun);
  };
  add(contents.labels, "label");
  add(contents.nodes, "node");
  add(contents.scripts, "script");
  add(contents.episodes, "episode");
  add(contents.mems, "mem");
  return text;
}

}  // namespace stemdb::tools
