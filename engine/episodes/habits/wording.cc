#include "engine/episodes/habits/wording.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace stemdb::engine::episodes {
namespace {

struct Quantity {
  std::string number;
  std::string_view unit;
};

// To two digits or so.
Quantity length_of(double seconds) {
  struct Unit {
    double from;
    double seconds;
    std::string_view name;
  };
  constexpr std::array units{Unit{172'800, 86'400, " days"}, Unit{5400, 3600, " h"},
                             Unit{90, 60, " min"}, Unit{1, 1, " s"}, Unit{0, 0.001, " ms"}};
  const Unit* unit = units.data();
  while (unit != &units.back() && seconds < unit->from) ++unit;
  const double amount = seconds / unit->seconds;
  const bool has_tenths = amount < 10 && unit->seconds != 60;
  return {fmt::format("{}", has_tenths ? std::round(10 * amount) / 10 : std::round(amount)),
          unit->name};
}

Quantity times_of(double count) { return {fmt::format("{}", std::round(count)), ""}; }

std::string usually(const storage::Finding& finding, Quantity (*quantity_of)(double)) {
  const Quantity low = quantity_of(finding.usual_low);
  const Quantity high = quantity_of(finding.usual_high);
  if (low.unit != high.unit) {
    return fmt::format("; usually {}{} to {}{}", low.number, low.unit, high.number, high.unit);
  }
  return fmt::format("; usually {}{}{}", low.number == high.number ? "" : low.number + " to ",
                     high.number, high.unit);
}

std::string clock_face(query::LocalClock& clock, Time time, bool is_end = false) {
  const std::int64_t micros = clock.time_of_day(storage::micros(time));
  const std::int64_t minutes =
      (is_end && micros == 0 ? query::micros_per_day : micros) / 60'000'000;
  return fmt::format("{:02}:{:02}", minutes / 60, minutes % 60);
}

}  // namespace

std::string put_in_words(const storage::Finding& finding, const std::optional<std::string>& label,
                         query::LocalClock& clock, bool goes_on) {
  const std::string what = label.value_or("a pause");
  const auto [number, unit] = length_of(finding.amount);
  const std::string length = fmt::format("{}{}", number, unit);
  const std::string usual = finding.usual_high > 0 ? usually(finding, length_of) : "";
  const std::string_view has = goes_on ? "has " : "";
  switch (finding.kind) {
    case Reason::Kind::silent:
      return "nothing happened all day";
    case Reason::Kind::unknown:
      return what + " is new";
    case Reason::Kind::missing:
      return "no " + what;
    case Reason::Kind::overlong:
      return fmt::format("{} {}{} {}{}{}", label.value_or("nothing"), has,
                         label ? "lasted" : "happened for", length,
                         !goes_on && clock.time_of_day(storage::micros(finding.span.from)) == 0
                             ? " from midnight"
                             : "",
                         usual);
    case Reason::Kind::too_much:
      return fmt::format("{} took {} in all{}", label.value_or("pauses"), length, usual);
    case Reason::Kind::too_little:
      return fmt::format("{} took only {}{}", what, length, usual);
    case Reason::Kind::too_often:
    case Reason::Kind::too_seldom:
      return fmt::format("{} came {}{}{}", what,
                         finding.kind == Reason::Kind::too_seldom ? "only " : "",
                         finding.amount == 1 ? "once" : times_of(finding.amount).number + " times",
                         usually(finding, times_of));
    case Reason::Kind::untimely:
      if (label && finding.span.to - finding.span.from < std::chrono::minutes{2}) {
        return fmt::format("{} at {}, an unusual time", what, clock_face(clock, finding.span.from));
      }
      return fmt::format("{} from {} to {}{}", label.value_or("nothing happened"),
                         clock_face(clock, finding.span.from),
                         clock_face(clock, finding.span.to, true),
                         label ? ", an unusual time" : "");
    case Reason::Kind::disorder:
      break;
  }
  return fmt::format("an unusual order, most of all {} at {}", what,
                     clock_face(clock, finding.span.from));
}

}  // namespace stemdb::engine::episodes
