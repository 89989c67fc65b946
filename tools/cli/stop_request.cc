#include "tools/cli/stop_request.h"

#include <atomic>
#include <csignal>
#include <ctime>

namespace stemdb::tools {
namespace {

std::atomic<std::time_t> stop_requested_at = 0;

// Supervisors often send one signal twice.
void note_stop_request(int number) {
  std::time_t first = 0;
  const std::time_t present = std::time(nullptr);
  if (stop_requested_at.compare_exchange_strong(first, present) || present - first < 3) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

StopRequest::StopRequest() {
  struct sigaction note {};
  note.sa_handler = note_stop_request;
  note.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    sigaction(number, nullptr, &before);
    if (before.sa_handler != SIG_IGN) sigaction(number, &note, nullptr);
  }
}

void StopRequest::heed() {
  if (stop_requested_at == 0) return;
  const auto present = std::chrono::steady_clock::now();
  if (!noticed_) noticed_ = present;
  if (present - *noticed_ > std::chrono::milliseconds{200}) throw Stopped{};
}

}  // namespace stemdb::tools
