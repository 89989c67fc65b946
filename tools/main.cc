// The stemdb command: turns what a command throws into a message and an exit status.
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <new>

#include "tools/cli/command.h"
#include "tools/output/console.h"

// A mapped file faults if its disk fails or it is cut while open. Ending there is as safe for the
// store as any other sudden end. Any other fault is a bug, and is left to show as one.
static void end_with_message(int /*signal*/) {
  constexpr std::string_view message =
      "stemdb: the store cannot be read: its disk is failing, or it was cut short while open\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(1);
}

int main(int argc, char** argv) {
  using namespace stemdb::tools;
  std::signal(SIGBUS, end_with_message);
  // A write then fails with an error, which lets destructors run and names the cause.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::setlocale(LC_CTYPE, "C.UTF-8");  // For the width of characters in tables.
  try {
    run_command_line({argv + 1, argv + argc});
    flush_output();
    return 0;
  } catch (const ClosedPipe&) {
    return 0;
  } catch (const UsageError& error) {
    report_failure(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    report_failure("out of memory");
  } catch (const std::exception& error) {
    report_failure(error.what());
  }
  return 1;
}
