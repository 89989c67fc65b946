#include "bench/events/figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

namespace stemdb::bench {
namespace {

std::string rounded(double value) {
  return fmt::format("{:.{}f}", value, value >= 100 ? 0 : value >= 10 ? 1 : 2);
}

}  // namespace

Timing Timing::of(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return {samples.at(samples.size() / 2), samples.at(samples.size() * 99 / 100)};
}

std::string duration(double microseconds) {
  if (microseconds >= 1e6) return rounded(microseconds / 1e6) + " s";
  return microseconds >= 1e3 ? rounded(microseconds / 1e3) + " ms" : rounded(microseconds) + " µs";
}

std::string show(const Timing& timing) {
  return fmt::format("{} ({})", duration(timing.median), duration(timing.p99));
}

std::string ratio(double value) { return rounded(value) + "x"; }

std::string per_event(std::uintmax_t bytes, std::size_t events) {
  return fmt::format("{:.2f}", static_cast<double>(bytes) / static_cast<double>(events));
}

void print_table(const std::string& title, std::initializer_list<std::string> headings) {
  fmt::print("\n### {}\n\n", title);
  print_row(headings);
  print_row(std::vector<std::string>(headings.size(), "---"));
}

void print_row(const std::vector<std::string>& cells) {
  fmt::print("| {} |\n", fmt::join(cells, " | "));
  std::fflush(stdout);
}

void expect_agreement(bool agree, const std::string& about) {
  if (!agree) throw std::runtime_error("the answers differ: " + about);
}

}  // namespace stemdb::bench
