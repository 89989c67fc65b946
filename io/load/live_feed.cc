#include "io/load/live_feed.h"

#include <algorithm>
#include <thread>

#include "io/text/text.h"

namespace stemdb::io {

void LiveFeed::append(const Schema& schema, const Batch& batch) {
  using namespace std::chrono_literals;
  if (!batch.times.empty() && schema != extended_to_) extend(schema);
  for (int attempt = 1;; ++attempt) {
    try {
      recorder_.append(batch);
      break;
    } catch (const Error& error) {
      const ErrorCode code = error.code();
      if (code != ErrorCode::no_space && code != ErrorCode::io && code != ErrorCode::busy) throw;
      const auto present = std::chrono::steady_clock::now();
      if (!last_complaint_ || present - *last_complaint_ > 1min) {
        last_complaint_ = present;
        notify(error.what());
      }
    }
    if (attempt == 1) continue;  // A failure is reported once, and the buffer may have room.
    if (options_.on_progress) options_.on_progress(events_);
    std::this_thread::sleep_for(100ms);
  }
  events_ += batch.times.size();
}

// A field waits until its channels have come.
void LiveFeed::extend(const Schema& schema) {
  Schema ready = schema;
  ready.fields.clear();
  for (const Field& field : schema.fields) {
    const auto is_there = [&](const std::string& name) {
      return name == "time" || name == "time_of_day" || ready.find_channel(name) != nullptr ||
             ready.find_field(name) != nullptr;
    };
    if (std::ranges::all_of(field.channels, is_there)) ready.add(field);
  }
  Writer writer = store_.write();
  const Schema before = writer.schema();
  writer.extend(ready);
  if (writer.schema() != before) writer.commit();
  for (const Channel& channel : ready.channels) {
    if (before.find_channel(channel.name) == nullptr)
      notify("added the " + std::string{name_of(channel.kind)} + " channel " + channel.name);
  }
  extended_to_ = schema;
}

void LiveFeed::notify(const std::string& notice) const {
  if (options_.on_notice) options_.on_notice(printable(notice));
}

}  // namespace stemdb::io
