#include "tools/cli/stop_request.h"

#include <atomic>
#include <csignal>

namespace stemdb::tools {
namespace {

std::atomic<bool> is_stop_requested = false;

}  // namespace

StopRequest::StopRequest() {
  struct sigaction note {};
  note.sa_handler = [](int /*signal*/) { is_stop_requested = true; };
  note.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    sigaction(number, nullptr, &before);
    if (before.sa_handler != SIG_IGN) sigaction(number, &note, nullptr);
  }
}

void StopRequest::heed() {
  if (!is_stop_requested) return;
  const auto present = std::chrono::steady_clock::now();
  if (!noticed_) noticed_ = present;
  if (present - *noticed_ > std::chrono::milliseconds{200}) throw Stopped{};
}

}  // namespace stemdb::tools
