// Samples a process's resident memory that no file backs: its heap, stacks and static data.
#pragma once

#include <sys/types.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <thread>

namespace stemdb::bench {

class HeapWatch {
 public:
  explicit HeapWatch(pid_t process)
      : sampler_([this, process](const std::stop_token& stop) {
          do {
            std::this_thread::sleep_for(std::chrono::milliseconds{2});
            peak_ = std::max(peak_, megabytes_of(process));
          } while (!stop.stop_requested());
        }) {}

  /// Ends the watch.
  double peak_megabytes() {
    sampler_.request_stop();
    sampler_.join();
    return peak_;
  }

 private:
  // 0 once the process has ended.
  static double megabytes_of(pid_t process) {
    std::ifstream status{"/proc/" + std::to_string(process) + "/status"};
    for (std::string word; status >> word && word != "RssAnon:";) {
    }
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024 / 1e6;
  }

  double peak_ = 0;
  std::jthread sampler_;
};

}  // namespace stemdb::bench
