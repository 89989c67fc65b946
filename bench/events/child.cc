#include "bench/events/child.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <iterator>
#include <sstream>
#include <system_error>
#include <utility>

namespace stemdb::bench {

Child::Child(std::vector<std::string> command) : name_(command.at(0)) {
  std::array<int, 2> down{};
  std::array<int, 2> up{};
  if (pipe2(down.data(), O_CLOEXEC) != 0 || pipe2(up.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "pipe");
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, down[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, up[1], STDOUT_FILENO);
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  const int error = posix_spawnp(&pid_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(down[0]);
  close(up[1]);
  if (error != 0) throw std::system_error(error, std::generic_category(), name_);
  input_ = fdopen(down[1], "w");
  output_ = fdopen(up[0], "r");
}

Child::~Child() {
  if (input_ != nullptr) std::fclose(input_);
  std::fclose(output_);
  if (pid_ != 0) waitpid(pid_, nullptr, 0);
}

void Child::send(const std::string& line) {
  std::fprintf(input_, "%s\n", line.c_str());
  std::fflush(input_);
}

std::vector<double> Child::receive() {
  std::string line;
  for (int c = std::fgetc(output_); c != '\n'; c = std::fgetc(output_)) {
    if (c == EOF) throw std::runtime_error(name_ + " ended early");
    line += static_cast<char>(c);
  }
  std::istringstream numbers{line};
  return {std::istream_iterator<double>{numbers}, {}};
}

void Child::finish() {
  std::fclose(std::exchange(input_, nullptr));
  while (std::fgetc(output_) != EOF) {
  }
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  if (status != 0) throw std::runtime_error(name_ + " failed");
}

}  // namespace stemdb::bench
