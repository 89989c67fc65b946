// The kind `geo`: places on the globe, by great-circle distance.
#include <algorithm>
#include <cmath>

#include "query/kinds/kind.h"
#include "query/matchers/column_matcher.h"
#include "query/source/globe.h"
#include "stemdb/syntax.h"
#include "storage/columns/numbers.h"

namespace stemdb::query {
namespace {

class PlaceMatcher final : public ColumnMatcher {
 public:
  PlaceMatcher(const Target& target, const GeoTerm& term)
      : ColumnMatcher(target.source, target.column),
        term_(term),
        scale_(target.scale[0]),
        centre_(storage::sphere_point(term.centre.latitude, term.centre.longitude)) {}

  [[nodiscard]] std::size_t cost() const override { return 12; }

 private:
  [[nodiscard]] double at_distance(double metres) const {
    return 1 / (1 + std::max(metres - term_.radius, 0.0) / scale_);
  }

  [[nodiscard]] double of_cell(storage::ByteView cell) const override {
    const auto place = storage::view_as<double>(cell);
    return at_distance(metres_between({place[0], place[1]}, term_.centre));
  }

  void bound_present(const storage::Keys& keys, storage::ChildMask children,
                     ChildBounds& bounds) const override {
    const storage::Boxes boxes = keys.boxes(column());
    storage::for_each_bit(children, [&](std::size_t child) {
      const double squared = boxes.squared_distance(centre_, child);
      // The two ways to the chord round differently, by far less than this.
      bounds[child] =
          at_distance(metres_at_half_chord(std::max(std::sqrt(squared) / 2 - 1e-13, 0.0)));
    });
  }

  // The chord is shorter than the arc, so the kernel's distance is a safe one.
  ChunkMask scan_present(const storage::BlockColumn& values, Pass pass,
                         Workspace& space) const override {
    SphereTest test{};
    double slack = term_.radius / earth_radius + 1e-13;
    const std::array angles{term_.centre.latitude, term_.centre.longitude};
    const bool in_space = storage::has_sphere_sketches(values);
    const double unit = in_space ? 1 : radians;
    test.axes = in_space ? centre_.size() : angles.size();
    for (std::size_t axis = 0; axis < test.axes; ++axis) {
      auto [codes, grid] = in_space ? storage::sphere_sketch(values, axis)
                                    : storage::scannable_axis(values, angles.size(), axis);
      if (std::isinf(grid.step)) grid.step = 0;  // Only a step too small for a double.
      const double span = grid.step * codes.max();
      double offset =
          grid.origin + grid.step * grid.slack / 2 - (in_space ? centre_[axis] : angles[axis]);
      if (!in_space && axis == 1) offset = std::remainder(offset + span / 2, 360) - span / 2;
      test.codes[axis] = read_codes(codes, axis, space);
      test.offset[axis] = static_cast<float>(offset * unit);
      test.step[axis] = static_cast<float>(grid.step * unit);
      slack += (grid.step * grid.slack / 2 + 1e-6 * (std::abs(offset) + span)) * unit;
    }
    test.latitude = static_cast<float>(angles[0] * radians);
    test.ring = static_cast<float>(std::cos(angles[0] * radians));
    test.slack = static_cast<float>(std::min(slack, 4.0) * (1 + 1e-6));
    test.steepness = static_cast<float>(std::min(earth_radius / scale_, 1e30));
    return space.kernels.sphere(pass, test);
  }

  GeoTerm term_;
  double scale_;
  storage::SpherePoint centre_;
};

void check_places(const Channel& channel, std::span<const double> numbers) {
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    if (!storage::is_on_globe(numbers[i], numbers[i + 1])) {
      refuse("'{}' is {}, {}, but needs a latitude from -90 to 90 and a longitude from -180 to 360",
             channel.name, numbers[i], numbers[i + 1]);
    }
  }
}

Term::Pattern parse_circle(const Channel& /*channel*/, std::string_view text) {
  const Around around{text};
  const auto parts = parts_of(around.value);
  if (parts.size() != 2) refuse_text(text, "is not LATITUDE,LONGITUDE with an optional ~RADIUS");
  return GeoTerm{{number_in(parts[0]), number_in(parts[1])},
                 around.radius ? parse_distance(*around.radius) : 0};
}

MatcherPtr match_place(const Target& target, const Term& given) {
  const auto& term = pattern_of<GeoTerm>(given, "a place with a radius");
  if (!storage::is_on_globe(term.centre.latitude, term.centre.longitude)) {
    refuse_term(target.channel.name,
                "needs a latitude from -90 to 90 and a longitude from -180 to 360");
  }
  if (!(term.radius >= 0)) refuse_term(target.channel.name, "needs a radius of 0 or more");
  return std::make_unique<PlaceMatcher>(target, term);
}

}  // namespace

extern const KindRules geo_kind{
    .name = "geo",
    .value_type = ValueType::place,
    .scaled = true,
    .parse_scale = [](std::string_view text) { return std::vector{parse_distance(text)}; },
    .default_scale = 1000,
    .check = check_places,
    .parse = parse_circle,
    .match = match_place};

}  // namespace stemdb::query
