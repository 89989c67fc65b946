#include "tools/cli/crash_guard.h"

#include <unistd.h>

#include <array>
#include <csignal>
#include <string_view>

namespace stemdb::tools {
namespace {

void end_with_message(int /*signal*/) {
  constexpr std::string_view message =
      "stemdb: stopped by a fault, as happens when a store is damaged. Run 'stemdb check' on it; "
      "if that finds nothing, this is a bug in stemdb\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(1);
}

}  // namespace

void guard_against_crashes() {
  static std::array<char, std::size_t{64} << 10> spare_stack;
  stack_t stack{};
  stack.ss_sp = spare_stack.data();
  stack.ss_size = spare_stack.size();
  sigaltstack(&stack, nullptr);

  struct sigaction action {};
  action.sa_handler = end_with_message;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT}) sigaction(signal, &action, nullptr);
}

}  // namespace stemdb::tools
