#include "engine/record/timer.h"

#include <pthread.h>

#include <condition_variable>
#include <csignal>
#include <mutex>
#include <set>
#include <system_error>
#include <thread>
#include <vector>

#include "stemdb/error.h"
#include "storage/system/per_process.h"

namespace stemdb::engine {
namespace {

// Threads that start while it lives leave signals to the program's own, except for their faults.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_BLOCK, &blocked, &before_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

class Timer::Crew {
 public:
  static std::shared_ptr<Crew> shared() {
    struct Current {
      std::mutex mutex;
      std::weak_ptr<Crew> crew;
    };
    auto& current = storage::per_process<Current>();
    const std::lock_guard lock{current.mutex};
    auto crew = current.crew.lock();
    if (!crew) current.crew = crew = std::make_shared<Crew>();
    return crew;
  }

  ~Crew() {
    {
      const std::lock_guard lock{mutex_};
      is_ending_ = true;
    }
    queue_changed_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  void add(Timer& timer) {
    const std::lock_guard lock{mutex_};
    if (threads_.size() <= timers_ && threads_.size() < most_threads) start_thread();
    queue_.emplace(timer.due_, &timer);
    ++timers_;
    queue_changed_.notify_all();
  }

  void remove(Timer& timer) {
    std::unique_lock lock{mutex_};
    timer.is_wanted_ = false;
    run_ended_.wait(lock, [&] { return !timer.is_running_; });
    queue_.erase({timer.due_, &timer});
    --timers_;
  }

  void hurry(Timer& timer) {
    const std::lock_guard lock{mutex_};
    auto entry = queue_.extract({timer.due_, &timer});
    timer.due_ = std::min(timer.due_, Instant::clock::now());
    if (!entry) return;
    entry.value().first = timer.due_;
    queue_.insert(std::move(entry));
    queue_changed_.notify_one();
  }

 private:
  // They mostly wait for the disk, so more than one helps even on one core.
  static constexpr std::size_t most_threads = 4;

  void start_thread() try {
    const SignalsBlocked blocked;
    threads_.emplace_back([this] { work(); });
    pthread_setname_np(threads_.back().native_handle(), "stemdb-recorder");
  } catch (const std::system_error& error) {
    if (threads_.empty())
      throw Error(ErrorCode::no_space, std::string{"cannot start a thread: "} + error.what());
  }

  void work() {
    for (std::unique_lock lock{mutex_}; !is_ending_;) {
      const Instant start = Instant::clock::now();
      if (queue_.empty()) {
        queue_changed_.wait(lock);
      } else if (const Instant due = queue_.begin()->first; start < due) {
        queue_changed_.wait_until(lock, due);
      } else {
        auto entry = queue_.extract(queue_.begin());
        Timer& timer = *entry.value().second;
        timer.is_running_ = true;
        timer.due_ = Instant::max();
        lock.unlock();
        const Duration delay = timer.task_();
        lock.lock();
        timer.is_running_ = false;
        entry.value().first = timer.due_ = std::min(timer.due_, start + delay);
        if (timer.is_wanted_) queue_.insert(std::move(entry));
        run_ended_.notify_all();
        queue_changed_.notify_all();
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable queue_changed_;
  std::condition_variable run_ended_;
  std::set<std::pair<Instant, Timer*>> queue_;  // Those that are not running.
  std::size_t timers_ = 0;
  bool is_ending_ = false;
  std::vector<std::thread> threads_;
};

Timer::Timer(Duration first_delay, Task task)
    : task_(std::move(task)), crew_(Crew::shared()), due_(Instant::clock::now() + first_delay) {
  crew_->add(*this);
}

Timer::~Timer() { crew_->remove(*this); }

void Timer::hurry() { crew_->hurry(*this); }

}  // namespace stemdb::engine
