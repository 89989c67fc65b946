// Takes timings, and prints them as Markdown tables.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "bench/support/stopwatch.h"

namespace stemdb::bench {

/// In microseconds.
struct Timing {
  static Timing of(std::vector<double> samples);

  double median = 0;
  double p99 = 0;  ///< The slowest, if there were fewer than 100.
};

/// Times work(i) for each i below `count`, after a pass that warms the caches.
template <class Work>
Timing time_each(std::size_t count, Work work) {
  std::vector<double> samples(count);
  for (int pass = 0; pass < 2; ++pass) {
    for (std::size_t i = 0; i < count; ++i) samples[i] = microseconds_for([&] { work(i); });
  }
  return Timing::of(std::move(samples));
}

std::string duration(double microseconds);
/// "median (99th percentile)"
std::string show(const Timing& timing);
std::string ratio(double value);
std::string per_event(std::uintmax_t bytes, std::size_t events);

void print_table(const std::string& title, std::initializer_list<std::string> headings);
void print_row(const std::vector<std::string>& cells);

/// Throws unless two contenders agreed.
void expect_agreement(bool agree, const std::string& about);

}  // namespace stemdb::bench
