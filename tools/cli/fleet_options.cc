#include "tools/cli/fleet_options.h"

#include <sys/resource.h>

#include <algorithm>
#include <set>

#include "tools/cli/query_options.h"

namespace stemdb::tools {
namespace {

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

// A term has an equals sign, and so may a folder's name.
bool is_further_store(const std::string& word) {
  std::error_code ignored;
  const bool has_equals = word.find('=') != std::string::npos;
  if (word.ends_with(".stem")) return !has_equals || std::filesystem::exists(word, ignored);
  return !has_equals && word != "then" && std::filesystem::exists(word, ignored);
}

bool have_one_zone(const FleetSchemas& schemas) {
  std::set<std::string> zones;
  for (const auto& [store, schema] : schemas) {
    if (!schema.is_blank()) zones.insert(schema.zone);
  }
  return zones.size() == 1;
}

// Each store takes descriptors, and the usual soft limit is far below the hard one.
void allow_many_files() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

Parameter stores_parameter(Parameter::Count count) {
  return positional("STORE", "The store's file. Several, or a folder of them, answer as one",
                    count);
}

Arguments with_further_stores(const Arguments& arguments) {
  Arguments::Values values = arguments.values();
  std::vector<std::string>& terms = values["TERM"];
  const auto first_term = std::ranges::find_if_not(terms, is_further_store);
  values["STORE"].insert(values["STORE"].end(), terms.begin(), first_term);
  terms.erase(terms.begin(), first_term);
  return Arguments{std::move(values)};
}

// A pattern such as robots/*.stem may match just one.
bool asks_fleet(const Arguments& arguments) {
  const auto names_store = [&](const char* name) {
    return std::ranges::count(arguments.list(name), "_store") != 0;
  };
  return arguments.all("STORE").size() > 1 || is_folder(arguments.text("STORE")) ||
         std::ranges::any_of(
             std::array{"--by", "--distinct", "--latest", "--until-next", "--channels"},
             names_store);
}

void expect_none_of(const Arguments& arguments, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (arguments.has(name))
      throw UsageError(std::string{name} + " is for one store at a time, without --zone or _store");
  }
}

Fleet fleet_from(const Arguments& arguments, ZoneOption zone) {
  expect_none_of(arguments, {"--in"});
  allow_many_files();
  const std::vector<std::string>& paths = arguments.all("STORE");
  FleetOptions options{.zone = arguments.given("--zone")};
  const Fleet whole = Fleet::open({paths.begin(), paths.end()}, options);
  if (zone == ZoneOption::settles && options.zone && have_one_zone(whole.schemas()))
    options.zone.reset();
  for (const std::string& text : arguments.all("--scope")) {
    const auto [channel, label] = split_assignment("--scope", text);
    if (options.scope.try_emplace(channel_meant(channel, whole.schema()), label).first->second !=
        label)
      throw UsageError("--scope gives two labels of " + channel);
  }
  return as_usage("--scope", [&] { return Fleet{whole.members(), options}; });
}

}  // namespace stemdb::tools
