#include "tests/reliability/child.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <exception>
#include <system_error>
#include <utility>

namespace stemdb::testing {

Child::Child(const std::function<bool(const Tell&)>& body) {
  std::array<int, 2> ends{};
  id_ = pipe(ends.data()) == 0 ? fork() : -1;
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  pipe_ = ends[0];
  if (id_ > 0) {
    close(ends[1]);
    return;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    _exit(body([&] { [[maybe_unused]] const ssize_t sent = write(ends[1], "", 1); }) ? 0 : 1);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "in a child: %s\n", error.what());
  }
  _exit(1);
}

Child::~Child() {
  if (id_ > 0 && ::kill(id_, SIGKILL) == 0) wait();
  close(pipe_);
}

bool Child::hear() const {
  char byte = 0;
  return read(pipe_, &byte, 1) == 1;
}

int Child::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int Child::kill() {
  if (id_ <= 0) throw std::logic_error("the child has ended");
  ::kill(id_, SIGKILL);
  return wait();
}

}  // namespace stemdb::testing
