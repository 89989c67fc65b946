// The kind `text`, which is stored but not matched.
#include "query/kinds/kind.h"

namespace stemdb::query {
namespace {

Term::Pattern parse_text(const Channel& channel, std::string_view /*text*/) {
  refuse_text(channel.name, "is a text channel, which is stored but not matched");
}

MatcherPtr match_text(const Target& /*target*/, const Term& term) {
  refuse_term(term.channel, "can only ask whether there is text, since text is not matched");
}

}  // namespace

extern const KindRules text_kind{.name = "text",
                                 .value_type = ValueType::text,
                                 .learnable = false,
                                 .parse = parse_text,
                                 .match = match_text};

}  // namespace stemdb::query
