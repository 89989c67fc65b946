// The public Recorder, and when it commits.
#include "stemdb/recorder.h"

#include <cstdio>

#include "engine/read/access.h"
#include "engine/record/expiry.h"
#include "engine/record/known_schema.h"
#include "engine/record/tail.h"
#include "engine/record/timer.h"

namespace stemdb::engine {
namespace {

const RecorderOptions& checked(const RecorderOptions& options) {
  constexpr Duration longest = std::chrono::days{365};
  if (options.interval < std::chrono::milliseconds{1} || options.interval > longest)
    refuse("the interval must be from 1 ms to 365 days");
  if (options.wait < Duration{} || options.wait > longest)
    refuse("the wait must be from 0 to 365 days");
  if (options.buffer == 0) refuse("the buffer must be at least a byte");
  return options;
}

}  // namespace

class Recording {
 public:
  Recording(std::shared_ptr<const Database> database, const RecorderOptions& options)
      : database_(std::move(database)),
        interval_(checked(options).interval),
        known_(*database_),
        intake_(options, [this] { timer_->hurry(); }),
        tail_(database_, intake_),
        expiry_(*database_, options.retention) {
    database_->expect_writable();
    timer_.emplace(interval_, [this] { return tick(); });
  }
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  ~Recording() {
    const auto reported = pending_when_refused_;
    try {
      close();
    } catch (const std::exception& error) {
      if (reported == intake_.status().pending) return;
      std::fprintf(stderr, "stemdb: a recorder ended with %ju events uncommitted: %s\n",
                   std::uintmax_t{intake_.status().pending}, error.what());
    }
  }

  [[nodiscard]] const storage::ProcessMark& process() const { return process_; }
  [[nodiscard]] RecorderStatus status() const { return intake_.status(); }
  std::shared_ptr<const View> view() { return tail_.view(); }

  void append(auto events) {
    auto catalog = known_.catalog_for(events);
    const std::size_t fields = catalog->schema.fields.size();
    Arrivals arrivals{std::move(events), std::move(catalog)};
    arrivals.load.values *= 1 + node_to_event_bytes * fields;
    intake_.add(std::move(arrivals));
  }

  void flush() {
    const std::lock_guard lock{committing_};
    if (timer_) catch_up_now();
  }

  void close() {
    const std::lock_guard lock{committing_};
    if (!timer_) return;
    intake_.set_closed(true);
    try {
      catch_up_now();
    } catch (const Error& error) {
      pending_when_refused_ = intake_.status().pending;
      intake_.set_closed(false);
      throw with_pending(error, *pending_when_refused_);
    } catch (...) {
      intake_.set_closed(false);
      throw;
    }
    timer_.reset();
  }

 private:
  // The threads are shared, so one store's long write must not hold them.
  static constexpr Duration short_wait = std::chrono::milliseconds{20};

  // An event may make a node in each field, which also has a place in the field's tree.
  static constexpr std::size_t node_to_event_bytes = 3;

  [[nodiscard]] Writer begin_write(const storage::Patience& patience) const {
    auto draft = std::make_unique<Draft>(database_, patience);
    draft->records().limit_block_weight(expiry_.max_block_weight());
    return Access::writer(std::make_unique<Transaction>(std::move(draft)));
  }

  // Commits, and then applies the retention. False if `begin` gave no writer.
  bool catch_up(const std::function<std::optional<Writer>()>& begin) {
    try {
      if (intake_.status().pending != 0) {
        const auto writer = begin();
        if (!writer) return false;
        known_.notice(Access::transaction(*writer).draft().catalog());
        tail_.commit(Access::transaction(*writer));
      }
    } catch (const Error& error) {
      if (error.code() == ErrorCode::no_space) apply_retention(begin);  // It may make room.
      throw;
    }
    return apply_retention(begin);
  }

  void catch_up_now() {
    catch_up([&] { return std::optional{begin_write(database_->patience())}; });
  }

  bool apply_retention(const std::function<std::optional<Writer>()>& begin) {
    while (expiry_.is_due()) {
      auto writer = begin();
      if (!writer) return false;
      try {
        intake_.note_expired(expiry_.run(*writer));
      } catch (const Error& error) {
        throw Error(error.code(), std::string{"cannot delete old events: "} + error.what());
      }
    }
    return true;
  }

  Duration tick() {
    const auto unless_taken = [&]() -> std::optional<Writer> {
      try {
        return begin_write({.timeout = short_wait});
      } catch (const Error& error) {
        if (error.code() != ErrorCode::busy) throw;
        return std::nullopt;
      }
    };
    try {
      const std::unique_lock lock{committing_, std::try_to_lock};
      if (!lock || !catch_up(unless_taken)) return 2 * short_wait;
    } catch (const Error& error) {
      intake_.note_failure(error);
    } catch (const std::bad_alloc&) {
      intake_.note_failure(out_of_memory_);
    } catch (const std::exception& error) {
      intake_.note_failure(Error{ErrorCode::io, error.what()});
    }
    return interval_;
  }

  storage::ProcessMark process_;
  std::shared_ptr<const Database> database_;
  Duration interval_;
  const Error out_of_memory_{ErrorCode::no_space, "there is not enough memory to commit"};

  KnownSchema known_;
  Intake intake_;
  Tail tail_;
  std::mutex committing_;  // Guards what follows. The intake uses the timer only while it is open.
  Expiry expiry_;
  std::optional<std::uint64_t> pending_when_refused_;  // As the last close() reported.
  std::optional<Timer> timer_;  // Empty once it is closed. It comes last, so it ends first.
};

namespace {

Recording& own(const std::shared_ptr<Recording>& recording) {
  if (!recording) refuse("this recorder has been moved from");
  recording->process().expect_own();
  return *recording;
}

}  // namespace
}  // namespace stemdb::engine

namespace stemdb {

// A child of fork() has neither the threads, nor the right to commit its parent's events.
Recorder::Recorder(const Store& store, const RecorderOptions& options)
    : recording_(new engine::Recording{engine::Access::database(store), options},
                 [](const engine::Recording* ending) {
                   if (!ending->process().inherited()) delete ending;
                 }) {}

void Recorder::append(Event event) { engine::own(recording_).append(std::move(event)); }
void Recorder::append(Batch batch) { engine::own(recording_).append(std::move(batch)); }
void Recorder::flush() { engine::own(recording_).flush(); }
void Recorder::close() { engine::own(recording_).close(); }
RecorderStatus Recorder::status() const { return engine::own(recording_).status(); }
Snapshot Recorder::snapshot() const { return engine::Access::snapshot(view()); }
std::shared_ptr<const engine::View> Recorder::view() const {
  return engine::own(recording_).view();
}

}  // namespace stemdb
