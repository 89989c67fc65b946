#include "tools/cli/crash_guard.h"

#include <unistd.h>

#include <csignal>
#include <string_view>

namespace stemdb::tools {
namespace {

void end_with_message(int /*signal*/) {
  constexpr std::string_view message =
      "stemdb: the store cannot be read: its disk is failing, or it was cut short while open\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(1);
}

}  // namespace

void guard_against_crashes() { std::signal(SIGBUS, end_with_message); }

}  // namespace stemdb::tools
