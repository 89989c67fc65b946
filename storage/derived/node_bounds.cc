#include "storage/derived/node_bounds.h"

#include <algorithm>
#include <cstring>

#include "storage/columns/layout.h"

namespace stemdb::storage {
namespace {

constexpr std::size_t bounds_per_run = 32;
constexpr std::uint8_t run_of_points = 1;
constexpr std::uint8_t run_of_floats = 2;

// By their bits, so that NaN and -0 come back as they were.
std::uint64_t differing_bits(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) ^ std::bit_cast<std::uint64_t>(b);
}

std::uint8_t form_of_run(std::span<const double> run) {
  std::uint64_t apart = 0;
  for (std::size_t i = 0; i < run.size(); i += 2) apart |= differing_bits(run[i], run[i + 1]);
  std::uint64_t lost = 0;
  for (std::size_t i = 0; i < run.size() && lost == 0; i += apart == 0 ? 2 : 1) {
    lost = differing_bits(run[i], to_single(run[i]));
  }
  return (apart == 0 ? run_of_points : 0) | (lost == 0 ? run_of_floats : 0);
}

std::size_t bytes_of_run(std::uint8_t form, std::size_t bounds) {
  return bounds / ((form & run_of_points) != 0 ? 2 : 1) *
         ((form & run_of_floats) != 0 ? sizeof(float) : sizeof(double));
}

template <class Number>
void write_bounds(std::span<const double> run, bool points, std::uint8_t* out) {
  for (std::size_t i = 0; i < run.size(); i += points ? 2 : 1, out += sizeof(Number)) {
    const auto number = static_cast<Number>(run[i]);
    std::memcpy(out, &number, sizeof(Number));
  }
}

template <class Number>
void read_bounds(const std::uint8_t* in, bool points, std::span<double> run) {
  const std::size_t to_high = points ? 0 : sizeof(Number);
  for (std::size_t i = 0; i < run.size(); i += 2, in += to_high + sizeof(Number)) {
    Number low;
    Number high;
    std::memcpy(&low, in, sizeof(Number));
    std::memcpy(&high, in + to_high, sizeof(Number));
    run[i] = low;
    run[i + 1] = high;
  }
}

}  // namespace

void pack_bounds(std::span<const double> bounds, Bytes& packed) {
  std::size_t at = packed.size();
  packed.resize(at + bounds.size_bytes() + divide_up(bounds.size(), bounds_per_run));
  for (std::size_t first = 0; first < bounds.size(); first += bounds_per_run) {
    const auto run = bounds.subspan(first, std::min(bounds_per_run, bounds.size() - first));
    const std::uint8_t form = packed[at++] = form_of_run(run);
    const bool points = (form & run_of_points) != 0;
    (form & run_of_floats) != 0 ? write_bounds<float>(run, points, &packed[at])
                                : write_bounds<double>(run, points, &packed[at]);
    at += bytes_of_run(form, run.size());
  }
  packed.resize(at);
}

void unpack_bounds(ByteView packed, std::size_t parts, std::vector<double>& bounds) {
  constexpr const char* fault = "the bounds of a node are malformed";
  expect(parts <= packed.size() / sizeof(float), fault);
  bounds.resize(2 * parts);
  std::size_t at = 0;
  for (std::size_t first = 0; first < bounds.size(); first += bounds_per_run) {
    const std::span run{&bounds[first], std::min(bounds_per_run, bounds.size() - first)};
    expect(at < packed.size(), fault);
    const std::uint8_t form = packed[at++];
    const std::size_t bytes = bytes_of_run(form, run.size());
    expect(form <= (run_of_points | run_of_floats) && bytes <= packed.size() - at, fault);
    const bool points = (form & run_of_points) != 0;
    (form & run_of_floats) != 0 ? read_bounds<float>(&packed[at], points, run)
                                : read_bounds<double>(&packed[at], points, run);
    at += bytes;
  }
  expect(at == packed.size(), fault);
}

}  // namespace stemdb::storage
