#include <algorithm>

#include "io/text/csv_cell.h"
#include "io/text/json.h"
#include "io/text/text.h"
#include "tools/output/cells.h"

namespace stemdb::tools {
namespace {

std::string clock_text(Duration time) {
  const std::chrono::hh_mm_ss clock{time};
  const auto micros = clock.subseconds().count();
  return fmt::format("{:02}:{:02}:{:02}{}", clock.hours().count(), clock.minutes().count(),
                     clock.seconds().count(), micros == 0 ? "" : fmt::format(".{:06}", micros));
}

std::string json_range(const std::string& low, const std::string& high) {
  return fmt::format(R"({{"low":{},"high":{}}})", low, high);
}

std::string json_labels(const WeightedLabels& labels) {
  const auto member = [](const WeightedLabel& each) {
    return fmt::format("{}:{}", io::json_string(each.label), each.weight);
  };
  return '{' + joined(labels, ",", member) + '}';
}

// Tables and CSV give a range as a term would, so that it can be pasted into one.
struct ExtentText {
  const Channel* channel;
  const Zone& zone;
  Format format;

  [[nodiscard]] std::string cell(const std::string& text) const {
    return format == Format::table ? io::shorten(text, 100) : io::csv_text(text);
  }

  [[nodiscard]] std::string times(const std::string& from, const std::string& to) const {
    if (format == Format::jsonl) return json_range(io::json_string(from), io::json_string(to));
    return cell(from + ".." + to);
  }

  [[nodiscard]] std::string number(double value) const {
    return format == Format::table ? fmt::format("{:.8g}", value) : fmt::format("{}", value);
  }

  [[nodiscard]] std::string csv_labels(const WeightedLabels& labels) const {
    const auto plain = [this](const WeightedLabel& each) {
      return each.weight == 1 && (channel == nullptr || (io::is_plain_label(each.label, "|") &&
                                                         !each.label.starts_with('{')));
    };
    const bool bare = !labels.empty() && std::all_of(labels.begin(), labels.end(), plain);
    return io::csv_cell(bare ? joined(labels, "|", [](const auto& each) { return each.label; })
                             : json_labels(labels));
  }

  std::string operator()(const WeightedLabels& labels) const {
    if (format == Format::jsonl) return json_labels(labels);
    if (format == Format::csv) return csv_labels(labels);
    const auto weighted = [](const WeightedLabel& each) {
      return each.weight == 1 ? each.label : fmt::format("{} ({:.2g})", each.label, each.weight);
    };
    return labels.empty() ? "[]" : cell(joined(labels, "|", weighted));
  }

  std::string operator()(const Box& box) const {
    if (format == Format::jsonl) {
      const auto corner = [&](double Range::*end) {
        const std::string parts = joined(box, ",", [&](Range part) { return number(part.*end); });
        return channel->value_type() == ValueType::number ? parts : '[' + parts + ']';
      };
      return json_range(corner(&Range::low), corner(&Range::high));
    }
    if (channel->value_type() == ValueType::bits) {
      return cell(joined(box, "", [](Range bit) {
        return bit.low != bit.high ? "?" : bit.low == 1 ? "1" : "0";
      }));
    }
    return cell(joined(box, ",", [this](Range part) {
      const bool point = format == Format::table && part.low == part.high;
      return point ? number(part.low) : number(part.low) + ".." + number(part.high);
    }));
  }

  std::string operator()(const Interval& span) const {
    if (format == Format::jsonl && zone.is_simulated())
      return json_range(zone.format(span.from), zone.format(span.to));
    return times(zone.format(span.from), zone.format(span.to));
  }

  std::string operator()(const ClockTerm& arc) const {
    return times(clock_text(arc.from), clock_text(arc.to));
  }
};

}  // namespace

Formatted extent_cell(const Extent& extent, const Channel* channel, const Zone& zone,
                      Format format) {
  return {std::visit(ExtentText{channel, zone, format}, extent)};
}

}  // namespace stemdb::tools
