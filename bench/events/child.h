// Another process, spoken to a line at a time.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <string>
#include <vector>

namespace stemdb::bench {

class Child {
 public:
  explicit Child(std::vector<std::string> command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  [[nodiscard]] pid_t pid() const { return pid_; }

  void send(const std::string& line);
  /// The numbers on its next line. Throws if it has ended.
  std::vector<double> receive();
  /// Throws unless it ends well.
  void finish();

 private:
  std::string name_;
  pid_t pid_ = 0;
  std::FILE* input_ = nullptr;
  std::FILE* output_ = nullptr;
};

}  // namespace stemdb::bench
