// One term of a cue, ready to be measured against nodes.
#pragma once

#include <variant>
#include <vector>

#include "engine/fields/art/equations.h"
#include "engine/fields/query/field_reader.h"
#include "stemdb/cue.h"

namespace stemdb::engine::fields {

struct CodeTerm {
  std::vector<std::uint32_t> wanted{};    ///< Ascending.
  std::vector<std::uint32_t> unwanted{};  ///< Ascending.
  /// How many labels the cue names. One that the store never saw has no code.
  std::size_t wanted_count = 0;
  std::size_t unwanted_count = 0;
};

struct NodeTerm {
  /// A BoxTerm serves every box, `time` and bits included.
  using Pattern = std::variant<CodeTerm, BoxTerm, GeoTerm, ClockTerm, PresenceTerm>;

  const Slot* slot = nullptr;
  Pattern pattern{};
  std::vector<double> scales{};
  double weight = 0;     ///< 0 for a filter.
  double vigilance = 0;  ///< The least fit. 1 for a filter.
  bool fades = false;    ///< As an automatic scale does for events, without reaching 0.
  bool negated = false;  ///< A filter that passes the nodes which it does not meet.
};

struct Response {
  double choice = 0;  ///< |x ^ w| / (alpha + |w|), where x is the cue's point nearest the node.
  double fit = 0;     ///< The similarity to the cue of the node's nearest point: 1 if they meet.
};

Response respond(const NodeTerm& term, const NodeRecord& node);

/// The most that a term on so many parts of a box or an arc draws from a node which lies at least
/// `gap` away, in the term's scales.
Response best_response_at(const NodeTerm& term, double parts, double gap);
/// The most that a term draws from a node with no more than `held` of its wanted labels.
Response best_response_with(const NodeTerm& term, const CodeTerm& codes, std::size_t held);

/// Brings a cue's term into the form in which nodes hold its channel. It is on the slot's channel,
/// and valid for it.
NodeTerm::Pattern pattern_for(const FieldReader& field, const Slot& slot, const Term& term);

}  // namespace stemdb::engine::fields
