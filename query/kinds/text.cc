// The kind `text`, which is matched by its words.
#include "query/kinds/kind.h"

namespace stemdb::query {
namespace {

Term::Pattern parse_words(const Channel& /*channel*/, std::string_view text) {
  return WordsTerm{std::string{text}};
}

MatcherPtr match_text(const Target& target, const Term& term) {
  return target.population ? match_words(target, term) : match_all_words(target, term);
}

}  // namespace

extern const KindRules text_kind{.name = "text",
                                 .value_type = ValueType::text,
                                 .learnable = false,
                                 .parse = parse_words,
                                 .match = match_text};

}  // namespace stemdb::query
