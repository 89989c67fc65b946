#include "stemdb/event.h"

#include "engine/values/refusal.h"

namespace stemdb {
namespace {

template <class T>
const T& value_as(const Event& event, std::string_view channel, std::string_view what) {
  const auto found = event.values.find(channel);
  if (found == event.values.end()) {
    throw Error(ErrorCode::not_found, fmt::format("the event has no value for '{}'", channel));
  }
  if (const T* value = std::get_if<T>(&found->second)) return *value;
  engine::refuse("the event's value for '{}' is not {}", channel, what);
}

}  // namespace

Event& Event::set(std::string_view channel, Value value) {
  values.insert_or_assign(std::string{channel}, std::move(value));
  return *this;
}

Event& Event::set(std::string_view channel, double number) { return set(channel, Value{number}); }

Event& Event::set(std::string_view channel, std::initializer_list<double> vector) {
  return set(channel, Value{Vector(vector)});
}

Event& Event::set(std::string_view channel, std::initializer_list<const char*> labels) {
  return set(channel, Value{Labels(labels.begin(), labels.end())});
}

const std::string& Event::label(std::string_view channel) const {
  return value_as<std::string>(*this, channel, "a label");
}
const std::string& Event::text(std::string_view channel) const {
  return value_as<std::string>(*this, channel, "text");
}
const Labels& Event::labels(std::string_view channel) const {
  return value_as<Labels>(*this, channel, "a set of labels");
}
double Event::number(std::string_view channel) const {
  return value_as<double>(*this, channel, "a number");
}
const Vector& Event::vector(std::string_view channel) const {
  return value_as<Vector>(*this, channel, "a vector");
}
const Bits& Event::bits(std::string_view channel) const {
  return value_as<Bits>(*this, channel, "bits");
}
GeoPoint Event::geo(std::string_view channel) const {
  return value_as<GeoPoint>(*this, channel, "a place");
}

}  // namespace stemdb
