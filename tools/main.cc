// The stemdb command: turns what a command throws into a message and an exit status.
#include <clocale>
#include <csignal>
#include <new>

#include "tools/cli/command.h"
#include "tools/cli/crash_guard.h"
#include "tools/output/console.h"

int main(int argc, char** argv) {
  using namespace stemdb::tools;
  guard_against_crashes();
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
