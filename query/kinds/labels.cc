// The kinds `symbol` and `set`.
#include "query/kinds/kind.h"

namespace stemdb::query {
namespace {

Term::Pattern parse_label(const Channel& /*channel*/, std::string_view text) {
  return label_in(text);
}

}  // namespace

extern const KindRules symbol_kind{
    .name = "symbol", .value_type = ValueType::label, .parse = parse_label, .match = match_symbol};
extern const KindRules set_kind{
    .name = "set", .value_type = ValueType::labels, .parse = parse_label, .match = match_set};

}  // namespace stemdb::query
