// Each file is imported, the options are taken from each message as it prints them, and the store
// must then hold the right events.
#include <regex>
#include <vector>

#include "tests/import/importing.h"

namespace stemdb::testing {
namespace {

struct Story {
  std::string file;
  /// For each refusal in turn, how the option to follow starts.
  std::vector<std::string> choices;
  /// As JSON Lines, but with ' for ", @ for the key "time", and nothing between the events.
  std::string events;
  std::string options{};
  std::string earlier_file{};
};

// The option, and those that follow it at once. The user fills in the day.
std::string option_in(const std::string& message, const std::string& start) {
  static const std::regex options{
      R"(^( ?--[a-z-]+([ =]('[^']*'|(?!or\b|if\b)[^ ;,)\n]+(,[^ ;,\n]+)*))?)+)"};
  const std::size_t at = message.find(start);
  REQUIRE_MESSAGE(at != std::string::npos, message);
  const std::string rest = message.substr(at);
  std::smatch match;
  REQUIRE(std::regex_search(rest, match, options));
  return std::regex_replace(match.str(), std::regex{"YYYY-MM-DD"}, "2024-05-13");
}

void check_stories(const std::vector<Story>& stories,
                   const std::string& command = "stemdb import s f") {
  for (const Story& story : stories) {
    const Importing cli;
    cli.write("f", story.file);
    cli.write("earlier", story.earlier_file);
    if (!story.earlier_file.empty()) cli.succeed("stemdb import s earlier");
    std::string line = command + ' ' + story.options;
    INFO(story.file.substr(0, 200));
    for (const std::string& choice : story.choices) line += ' ' + option_in(cli.fail(line), choice);
    const Outcome outcome = cli.shell(line);
    CHECK_MESSAGE(outcome.status == 0, line, "\n", outcome.err);
    if (outcome.status != 0) continue;
    CHECK(
        cli.succeed(
            R"(stemdb dump s --format jsonl | tail -n 6 | sed 's/"_id":[0-9]*,"time":/@/' | tr '"' "'" | tr -d '\n')") ==
        story.events);
  }
}

// A file with one column beside the time, and a row for each cell.
std::string cells(const std::string& name, const std::vector<std::string>& values) {
  std::string text = "time," + name + '\n';
  for (const std::string& value : values) text += "2024-05-13," + value + '\n';
  return text;
}

// Its events. An empty value is none.
std::string stored(const std::string& name, const std::vector<std::string>& values) {
  std::string text;
  for (const std::string& value : values)
    text += "{@'2024-05-13T00:00:00Z'" + (value.empty() ? "" : ",'" + name + "':" + value) + '}';
  return text;
}

TEST_CASE("advice: which column is the time") {
  check_stories({
      {"date,timestamp,gate\n2024-05-13,1715605200,north\n2024-05-13,1715630400,south\n",
       {"--time"},
       "{@'2024-05-13T13:00:00Z','date':'2024-05-13','gate':'north'}{@'2024-05-13T20:00:00Z','date'"
       ":'2024-05-13','gate':'south'}"},
      {"Date,Unix ms\n05/06/2024,1715000400000\n",
       {"--time"},
       "{@'2024-05-06T13:00:00Z','date':'05/06/2024'}"},
      {"date,created_at\n2024-05-13,2024-05-13 08:00\n",
       {"--time"},
       "{@'2024-05-13T08:00:00Z','date':'2024-05-13'}"},
      {"date,volume\n2024-05-13,1215605200.5\n",
       {},
       "{@'2024-05-13T00:00:00Z','volume':1215605200.5}"},
      {"born,ts\n1990-01-01,1715605200\n",
       {"--time"},
       "{@'2024-05-13T13:00:00Z','born':'1990-01-01'}"},
      {"born,timestamp\n1990-01-01,5/13/24 8:05\n",
       {"--time", "--time-format"},
       "{@'2024-05-13T08:05:00Z','born':'1990-01-01'}"},
      {"logged,time\n2024-05-13 08:00,12.5\n",
       {"--time"},
       "{@'2024-05-13T08:00:00Z','time_':12.5}"},
      {R"({"date":"2024-05-13T10:00:00","date_unixtime":"1715587200"})",
       {"--time"},
       "{@'2024-05-13T08:00:00Z','date':'2024-05-13T10:00:00'}"},
      {"date,hour\n2024-05-13,8\n2024-05-13,18\n",
       {"--time", "--time-format"},
       "{@'2024-05-13T08:00:00Z'}{@'2024-05-13T18:00:00Z'}"},
      {"date,time\n2024-05-13,0830\n", {"--time", "--time-format"}, "{@'2024-05-13T08:30:00Z'}"},
      {"date,lap\n2024-05-13,00:45:00\n",
       {"--time date "},
       "{@'2024-05-13T00:00:00Z','lap':'00:45:00'}"},
      {",depth\n2024-05-13 08:00:00,11.5\n2024-05-13 09:00:00,12.0\n",
       {},
       "{@'2024-05-13T08:00:00Z','depth':11.5}{@'2024-05-13T09:00:00Z','depth':12}"},
      {",0\n2024-05-13,11.5\n", {}, stored("0", {"11.5"})},
      {"\tdepth\n2024-05-13\t11.5\n", {}, stored("depth", {"11.5"})},
      {"%time,n\n1715605200250000000,1\n", {}, "{@'2024-05-13T13:00:00.250Z','n':1}"},
  });
}

TEST_CASE("advice: whether another column is the end") {
  const std::string night = "{@'2024-05-13T23:00:00Z','end':'2024-05-14T06:30:00Z'}";
  const std::string trip = "Picked up,Dropped off\n2024-05-13 23:00,2024-05-14 06:30\n";
  check_stories({
      {"date,start,end\n2024-05-13,23:00,06:30\n", {}, night},
      {"date,start,end\n2024-05-13,11:00 PM,6:30 AM\n", {}, night},
      {"start,end\n2024-05-13 23:00,06:30\n", {}, night},
      {"start,end\n23:00,06:30\n", {"--origin"}, night},
      {"date,start,end\n5/13/24,23:00,06:30\n", {"--time-format"}, night},
      {"date,bedtime,wake\n2024-05-13,23:00,06:30\n", {"--time", "--end"}, night},
      {"date,start,end\n2024-10-26,23:00,06:30\n",
       {},
       "{@'2024-10-26T23:00:00+02:00','end':'2024-10-27T06:30:00+01:00'}",
       "--zone Europe/Berlin"},
      {trip, {"--time", "--end"}, night},
      {trip, {"--time", "--kind"}, "{@'2024-05-13T23:00:00Z','dropped_off':'2024-05-14 06:30'}"},
      {"ts,left\n1715641200,1715668200\n", {"--end"}, night},
      {"time,updated_at\n2024-05-13,2024-05-14\n", {}, stored("updated_at", {"'2024-05-14'"})},
  });
}

TEST_CASE("advice: how times are spelled") {
  const std::string morning = "{@'2024-05-13T08:05:00Z'}";
  const std::string serial = "--epoch d";
  check_stories({
      {"date,steps\n5/13/24 8:05,40\n5/14/24 19:30,75\n",
       {"--time-format"},
       "{@'2024-05-13T08:05:00Z','steps':40}{@'2024-05-14T19:30:00Z','steps':75}"},
      {"Date,Time\n5/13/24,8:05 AM\n", {"--time-format"}, morning},
      {"time\n13.05.24 08:05:00\n", {"--time-format"}, morning},
      {"time\n13-May-24 08:05\n", {"--time-format"}, morning},
      {"time\n13/May/2024:10:05:00 +0200\n", {"--time-format"}, morning},
      {"time\n2024:05:13 08:05:00\n", {"--time-format"}, morning},
      {"time\n20240513_080500\n", {"--time-format"}, morning},
      {"time\n20240513080500\n", {"--time-format"}, morning},
      {"date,time\n20240513,08:05\n", {"--time-format"}, morning},
      {"time\nMon May 13 08:05:00 +0000 2024\n", {"--time-format"}, morning},
      {"time\nMay 13 08:05:00\n", {"--time-format", "--origin"}, morning},
      {"time\n05/06/24\n", {"--time-format '%d/"}, "{@'2024-06-05T00:00:00Z'}"},
      {"time\n01/02/2021\n", {"--month-first"}, "{@'2021-01-02T00:00:00Z'}"},
      {"time\n1.715587500000000000e+09\n", {}, morning},
      {"time,gate\n45425.5,north\n45426.25,south\n",
       {serial},
       "{@'2024-05-13T12:00:00+02:00','gate':'north'}{@'2024-05-14T06:00:00+02:00','gate':'south'}",
       "--zone Europe/Berlin"},
      {"time\n45425.33681\n", {serial}, morning},
      {"date,time\n45425,08:05\n", {serial}, morning},
      {"time\n29100\n", {"--epoch s"}, morning},
      {"time\n90.5\n", {"--zone"}, "{@90.5}"},
      {"timestamp,kind\n00:00:01.250,pass\n00:00:04.000,shot\n",
       {"--origin"},
       "{@'2024-05-13T00:00:01.250Z','kind':'pass'}{@'2024-05-13T00:00:04Z','kind':'shot'}"},
      {"time\n23:59\n00:01\n",
       {"--origin", "--order"},
       "{@'2024-05-13T23:59:00Z'}{@'2024-05-14T00:01:00Z'}"},
      {"time\n23:59\n00:01\n",
       {"--origin", "--order any"},
       "{@'2024-05-13T00:01:00Z'}{@'2024-05-13T23:59:00Z'}"},
      {"Time (UTC)\n2024-05-13 06:05\n",
       {"--input-zone"},
       "{@'2024-05-13T08:05:00+02:00'}",
       "--zone Europe/Berlin"},
      {"\"Date Time, GMT-05:00\",n\n2024-05-13 03:05,\n", {"--input-zone"}, morning},
  });
}

TEST_CASE("advice: a repeated hour") {
  const auto log = [](const std::vector<std::string>& clocks) {
    std::string text = "time,n\n";
    for (std::size_t i = 0; i < clocks.size(); ++i)
      text += "2024-10-27 " + clocks[i] + ',' + std::to_string(i + 1) + '\n';
    return text;
  };
  const auto at = [](const std::string& clock, int offset, int row) {
    return "{@'2024-10-27T" + clock + ":00+0" + std::to_string(offset) +
           ":00','n':" + std::to_string(row) + '}';
  };
  const std::string berlin = "--zone Europe/Berlin";
  check_stories({
      {log({"02:00", "02:30", "02:00", "02:30"}),
       {"--order"},
       at("02:00", 2, 1) + at("02:30", 2, 2) + at("02:00", 1, 3) + at("02:30", 1, 4),
       berlin},
      {log({"02:30", "02:00", "02:30", "02:00"}),
       {"--order falling"},
       at("02:00", 2, 4) + at("02:30", 2, 3) + at("02:00", 1, 2) + at("02:30", 1, 1),
       berlin},
      {log({"01:00", "02:00", "02:00", "03:00"}),
       {"--order"},
       at("01:00", 2, 1) + at("02:00", 2, 2) + at("02:00", 1, 3) + at("03:00", 1, 4),
       berlin},
      {log({"01:00", "01:00", "02:00", "02:00", "02:00", "02:00"}),
       {"--order"},
       at("01:00", 2, 1) + at("01:00", 2, 2) + at("02:00", 2, 3) + at("02:00", 2, 4) +
           at("02:00", 1, 5) + at("02:00", 1, 6),
       berlin},
      {log({"02:10", "04:00"}),
       {"--order", "--clock-change later"},
       at("02:10", 1, 1) + at("04:00", 1, 2),
       berlin},
      {log({"02:10"}), {"--order", "--clock-change"}, at("02:10", 2, 1), berlin},
      {"time\n2024-03-31 02:30\n",
       {"--clock-change later"},
       "{@'2024-03-31T03:30:00+02:00'}",
       berlin},
  });
}

TEST_CASE("advice: sets, prose, points and numbers") {
  const std::string pairs = cells("position", {"\"120,80\"", "\"35,210\""});
  const std::string command = "tried sort | uniq | sort on the feed list, no luck";
  check_stories({
      {cells("note", {"fed the goats", '"' + command + '"'}),
       {},
       stored("note", {"'fed the goats'", "'" + command + "'"})},
      {cells("title", {"Home | News"}), {"--kind title=text"}, stored("title", {"'Home | News'"})},
      {cells("with", {"ann | bob"}), {"--kind"}, stored("with", {"['ann','bob']"})},
      {cells("line", {"ls|sort|uniq|sort"}),
       {"--kind line=text"},
       stored("line", {"'ls|sort|uniq|sort'"})},
      {pairs, {"--kind"}, stored("position", {"[120,80]", "[35,210]"})},
      {pairs, {"--decimal"}, stored("position", {"120.8", "35.21"})},
      {"time;pos\n2024-05-13;120,80\n", {"--kind"}, stored("pos", {"[120,80]"})},
      {cells("at", {"\"56.1,11.2\""}),
       {"--kind at=geo"},
       stored("at", {"{'latitude':56.1,'longitude':11.2}"})},
      {cells("v", {"\"1,2,3\""}), {"--kind v=symbol"}, stored("v", {"'1,2,3'"})},
      {cells("v", {"\"7,5\"", "8"}), {}, stored("v", {"7.5", "8"})},
      {cells("v", {"\"1,234\""}), {"--decimal"}, stored("v", {"1234"})},
      {cells("v", {"\"(120, 80)\""}), {}, stored("v", {"[120,80]"})},
      {cells("tags", {"\"[hay, oats]\"", "[green hay]", "[]"}),
       {},
       stored("tags", {"['hay','oats']", "['green hay']", "[]"})},
      {cells("tags", {"\"['a, b', c, NULL]\""}), {}, stored("tags", {"['a, b','c']"})},
      {cells("tags", {R"("{a,""b c""}")", "{d}"}), {}, stored("tags", {"['a','b c']", "['d']"})},
      {cells("tags", {R"x("c(""a"", ""b"")")x", "['c' 'd']"}),
       {},
       stored("tags", {"['a','b']", "['c','d']"})},
      {cells("tags", {"\"[a, b]\"", "c"}), {"--kind"}, stored("tags", {"['a','b']", "['c']"})},
      {cells("level", {"[INFO]", "[WARN]"}), {}, stored("level", {"'[INFO]'", "'[WARN]'"})},
      {cells("v", {"[ True False]"}), {}, stored("v", {"[true,false]"})},
      {cells("v", {"\"[1, 2]\"", "[3]"}), {"--kind"}, stored("v", {"['1','2']", "['3']"})},
      {cells("embedding", {"[ 0.11 -0.52  0.33 ...  0.74 -0.15  0.96]"}),
       {"--ignore"},
       stored("", {""})},
      {cells("v", {"\"tensor([0.1, 0.2, ..., 0.3])\""}), {"--ignore"}, stored("", {""})},
      {cells("v", {"\"[0.1, 0.2]\"", "\"[0.1, 0.2...\""}), {"--ignore"}, stored("", {"", ""})},
      {cells("v", {"['a' 'b' ... 'z']"}), {"--ignore"}, stored("", {""})},
      {cells("user_id", {"17.0", "", "2.300000000000000000e+01"}),
       {},
       stored("user_id", {"'17'", "", "'23'"})},
      {cells("rule_id", {"1.0", "1.1"}), {}, stored("rule_id", {"'1.0'", "'1.1'"})},
      {cells("rule_id", {"1.0"}),
       {},
       stored("rule_id", {"'1.0'", "'1.1'", "'1.0'"}),
       "",
       cells("rule_id", {"1.0", "1.1"})},
      {cells("rule_id", {"1.0"}),
       {},
       stored("rule_id", {"'1.0'", "'1.1'", "'1.0'"}),
       "--kind rule_id=symbol",
       cells("rule_id", {"1.0", "1.1"})},
      {cells("ship", {"219000112.0"}),
       {},
       stored("ship", {"'219000111'", "'219000112'"}),
       "",
       cells("ship", {"219000111"})},
  });
}

TEST_CASE("advice: doubts that only a whole column or an earlier file raises") {
  check_stories({
      {"time;gaze\n2024-05-13;120,80\n2024-05-13;35,210\n",
       {"--kind"},
       stored("gaze", {"[120,80]", "[35,210]"})},
      {"time;v\n2024-05-13;120,80\n2024-05-13;35,21\n", {}, stored("v", {"120.8", "35.21"})},
      {cells("tags", {"[hay]", "[oats]"}), {"--kind"}, stored("tags", {"['hay']", "['oats']"})},
      {cells("v", {"\"[a, b]\""}),
       {"--kind v=symbol"},
       stored("v", {"'[a]'", "'[a, b]'"}),
       "",
       cells("v", {"[a]"})},
      {"date,ts\n2024-05-13,1715605200\n",
       {"--time"},
       "{@'2024-05-13T00:00:00Z'}{@'2024-05-13T13:00:00Z','date':'2024-05-13'}",
       "",
       "date\n2024-05-13\n"},
      {"date,ts\n2024-05-13T00:00:00Z,1715605234\n",
       {"--time"},
       "{@'2024-05-13T13:00:34Z','date':'2024-05-13T00:00:00Z'}"},
      {"time\n25:10:00\n", {"--origin"}, "{@'2024-05-14T01:10:00Z'}"},
      {"% time n\n2024-05-13 1\n# pause\n", {}, stored("n", {"1"})},
      {"time,x,y,z\n2024-05-13,1,2,3\n2024-05-13,1,2,NaN\n",
       {"--", "--"},
       stored("position", {"[1,2,3]", ""})},
  });
}

TEST_CASE("advice: no value") {
  const std::string codes = cells("region", {"EU", "NA"});
  check_stories({
      {cells("region", {"\"EU\"", "\"NA\"", "NA"}), {}, stored("region", {"'EU'", "'NA'", ""})},
      {cells("n", {"1", "\"NA\""}), {}, stored("n", {"1", ""})},
      {"\"time\",\"who\",\"n\"\n\"2024-05-13\",\"NA\",\"1\"\n", {}, stored("n", {"1"})},
      {codes, {"--keep-na"}, stored("region", {"'EU'", "'NA'"})},
      {codes, {"--missing"}, stored("region", {"'EU'", ""})},
      {cells("state", {"14.5", "unavailable", "15"}), {"--"}, stored("state", {"14.5", "", "15"})},
      {cells("state", {"unknown", "unavailable", "#DIV/0!", "-", "15"}),
       {"--", "--", "--", "--"},
       stored("state", {"", "", "", "", "15"})},
      {cells("n", {"1", "NaN", "-inf"}), {"--", "--"}, stored("n", {"1", "", ""})},
      {cells("n", {"1", "<0.5"}), {"--"}, stored("n", {"'1'", "'<0.5'"})},
      {"time,n,who\n2024-05-13,unknown,unknown\n2024-05-13,1,\n",
       {"--"},
       stored("who", {"'unknown'"}) + stored("n", {"1"})},
      {"time,Latitude,Longitude,speed\n2024-05-13,56.1,11.2,\n2024-05-13,91,0,91\n",
       {"--"},
       stored("location", {"{'latitude':56.1,'longitude':11.2}"}) + stored("speed", {"91"})},
      {"time,lat,lon\n2024-05-13,91.000,181\n2024-05-13,5,-999\n2024-05-13,5,\n",
       {"--", "--", "--"},
       stored("", {"", "", ""})},
      {R"({"time":"2024-05-13","lat":91,"lon":181})", {"--"}, stored("", {""})},
  });
}

TEST_CASE("advice: the layout") {
  const std::string boards =
      "time\tnote\n2024-05-13\t\"Wide board\n2024-05-13\tsanded it\n2024-05-13\tcut to 5\"\n";
  check_stories({
      {boards,
       {"--quoting"},
       stored("note", {R"('\'Wide board')", "'sanded it'", R"('cut to 5\'')"})},
      {"time\tv\n2024-05-13\t\"Hi\" she said\n2024-05-13\t\"no\n",
       {},
       stored("v", {R"('\'Hi\' she said')", R"('\'no')"})},
      {"time\tv\n2024-05-13\t\"Hi\"\n2024-05-13\tok\n",
       {"--quoting"},
       stored("v", {R"('\'Hi\'')", "'ok'"})},
      {"time\tv\n2024-05-13\t\"Hi\"\n2024-05-13\tok\n",
       {"--quoting csv"},
       stored("v", {"'Hi'", "'ok'"})},
      {"time\tv\n2024-05-13\t\"a\nb\"\n", {}, stored("v", {R"('a\nb')"})},
      {cells("v", {"\"5\" disk"}), {"--quoting"}, stored("v", {R"('\'5\' disk')"})},
      {"# cart run\n# timestamp tx ty\n1715605200.25 1.5 2.5\n1715605200.50 1.6 2.4\n",
       {},
       "{@'2024-05-13T13:00:00.250Z','tx':1.5,'ty':2.5}{@'2024-05-13T13:00:00.500Z','tx':1.6,'ty':"
       "2.4}"},
      {"# time n m\n# start of run\n2024-05-13 00:00:00 1 NA\n", {"--columns"}, stored("n", {"1"})},
      {"# by x, \"v2\n#\n" + cells("n", {"1"}), {}, stored("n", {"1"})},
      {many("# remark\n") + cells("n", {"1"}), {}, stored("n", {"1"})},
      {"# remark\n{\"time\":\"2024-05-13\",\"n\":1}\n", {}, stored("n", {"1"})},
      {"time               who\n2024-05-13 00:00   Ann B\n", {}, stored("who", {"'Ann B'"})},
      {"\"time\" \"who\"\n\"1\" 2024-05-13 00:00:00 \"Ann B\"\n",
       {},
       stored("column_1", {"1,'who':'Ann B'"})},
      {"# a b c\n1715558400 7\n", {"--columns"}, stored("column_2", {"7"})},
      {"2024-05-13,00:00,ann\n", {"--columns"}, stored("column_3", {"'ann'"})},
      {"#a,2024-05-13\n", {"--columns"}, stored("column_1", {"'#a'"})},
      {"#time,n\ns,m\n2024-05-13,1\n", {}, stored("n", {"1"})},
      {"#time,n,m\n2024-05-13,1\n", {"--short-rows"}, stored("n", {"1"})},
      {"time,a,a\n2024-05-13,1,2\n", {"--columns"}, stored("a", {"1,'a_3':2"})},
      {"time,a,b\n2024-05-13,1\n", {"--short-rows"}, stored("a", {"1"})},
      {cells("who", {"S\xF8"
                     "by"}),
       {"--encoding"},
       stored("who", {"'Søby'"})},
      {"::1 [13/May/2024:02:00:00 +0200] \"GET /a,b \\\"c\\\"\" 200\n",
       {"--columns", "--time-format"},
       stored("column_1", {R"('::1','column_3':'GET /a,b \'c\'','column_4':200)"})},
      {"Dec 31 23:59:58 box ssh: up, at last\nJan  1 00:00:02 box cron: ran\n",
       {"--delimiter", "--time-format", "--origin", "--order"},
       "{@'2024-12-31T23:59:58Z','message':'box ssh: up, at "
       "last'}{@'2025-01-01T00:00:02Z','message':'box cron: ran'}"},
      {"5/13/24, 8:05 PM - Ann: hi there\n",
       {"--delimiter", "--time-format"},
       "{@'2024-05-13T20:05:00Z','message':'- Ann: hi there'}"},
      {"{\n \"name\": \"yard\",\n \"messages\": [\n  {\"date\": \"2024-05-13\", \"text\": \"gate "
       "open\"}\n ]\n}\n",
       {"--array"},
       stored("text", {"'gate open'"})},
      {R"({"who":[{"a":1}],"chats":{"list":[{"rows":[{"time":"2024-05-13"}]},{"rows":[]}]}})",
       {"--array chats.list.rows"},
       stored("", {""})},
      {R"({"time":"2024-05-13","v":[{"a":1}]})", {"--format"}, stored("v", {R"('[{\'a\':1}]')"})},
  });
}

TEST_CASE("advice: logs whose time has neighbours") {
  const std::string log = "--delimiter space --columns time,message";
  const std::string morning = "{@'2024-05-13T08:30:00Z'}";
  const auto said = [](const std::string& message) {
    return "{@'2024-05-13T08:30:00Z','message':'" + message + "'}";
  };
  check_stories({
      {"2024-05-13 08:30:00 +12 V rail ok\n",
       {},
       said("+12 V rail ok"),
       log + " --time-format '%F %T'"},
      {"2024-05-13 10:30:00 +0200 up\n", {}, said("up"), log + " --time-format '%F %T %z'"},
      {"2024-05-13 08:30:00 PM up\n",
       {"--time-format '%F %I"},
       "{@'2024-05-13T20:30:00Z','message':'up'}",
       log + " --skip-bad"},
      {"2024-05-13T08:30:00 Z axis\n", {"--time-format"}, said("Z axis"), log},
      {"# time in seconds\n# stamp_s n m\n1715558400 1 NA\n",
       {"--columns stamp_s"},
       stored("n", {"1"}),
       "--time stamp_s"},
      {"date,hr\n2024-05-13,72\n", {}, stored("hr", {"72"})},
      {cells("ids", {"\"[1, NULL, 3]\""}), {}, stored("ids", {"['1','3']"})},
      {"time\n2024-10-27 01:00:02\n2024-10-27 02:00:03\n2024-10-27 02:00:01\n",
       {"--order"},
       "{@'2024-10-27T01:00:02+02:00'}{@'2024-10-27T02:00:03+02:00'}{@'2024-10-27T02:00:01+01:00'}",
       "--zone Europe/Paris"},
      {"2024-05-13 08:30:00,000 INFO up\n", {"--delimiter"}, said("INFO up")},
      {"May 13 08:30:00 pi a\nMay 14 08:30:00 pi b\n",
       {"--delimiter", "--time-format", "--origin"},
       said("pi a") + "{@'2024-05-14T08:30:00Z','message':'pi b'}"},
      {"# timestamp n m\n# time in seconds\n1715558400 1 NA\n", {"--columns"}, stored("n", {"1"})},
      {"date,time_utc\n2024-05-13,083000\n", {"--time", "--time-format"}, morning},
      {"time\n18:00\n07:00\n",
       {"--origin", "--order"},
       "{@'2024-05-13T18:00:00Z'}{@'2024-05-14T07:00:00Z'}"},
      {"time\n[1715589000.25]\n", {}, "{@'2024-05-13T08:30:00.250Z'}", "--time-format '[%s]'"},
      {"time\n2024-134 08:30\n", {}, morning, "--time-format '%Y-%j %H:%M'"},
      {cells("at", {"\"120,800\""}), {"--kind"}, stored("at", {"[120,800]"})},
      {cells("status", {"[OK]"}), {}, stored("status", {"'[OK]'"})},
  });
  const Importing cli;
  for (const std::string first : {"+12 V", "PM sensor", "Z axis"})
    cli.rejects("2024-05-13 08:30:00 " + first + " ok\n", "may be part of the time", log);
  cli.rejects("# recorded in lab\n1715558400 1 2\n", "a remark or the header");
  cli.rejects("time\n2023-366\n", "2023-366", "--time-format %Y-%j");
  cli.rejects(cells("ranges", {"\"[1.0, inf, 2.0]\""}), "finite");
  cli.rejects("time\n2024-10-27 02:10\n2024-10-27 02:09\n2024-10-27 02:50\n", "does not show",
              "--zone Europe/Berlin --order rising");
}

TEST_CASE("advice: a stored kind that a later file belies") {
  const std::string walk = "we went for a long walk" + std::string(300, '.');
  check_stories({
      {cells("depth", {"25"}),
       {"--kind depth=symbol"},
       stored("depth", {"'unknown'", "'25'"}),
       "",
       cells("depth", {"unknown"})},
      {cells("note", {walk}),
       {},
       stored("note", {"'short one'", "'" + walk + "'"}),
       "",
       cells("note", {"short one"})},
      {cells("v", {walk}),
       {"--kind v=symbol"},
       stored("v", {"'ok'", "'" + walk + "'"}),
       "",
       cells("v", {"ok"})},
      {cells("v", {"a|b"}),
       {"--kind v=symbol"},
       stored("v", {"'a'", "'a|b'"}),
       "",
       cells("v", {"a"})},
      {cells("v", {"007"}), {"--kind v=number"}, stored("v", {"1", "7"}), "", cells("v", {"1"})},
  });
}

TEST_CASE_FIXTURE(Importing, "advice: a stored kind is changed by the command that it names") {
  write("earlier", cells("depth", {"unknown"}));
  write("f", cells("depth", {"25"}));
  const std::string message = fail("stemdb import s earlier; stemdb import s f");
  const std::size_t start = message.find('`') + 1;
  succeed(message.substr(start, message.rfind('`') - start) + " --yes && stemdb import s f");
  CHECK(contains(events(), R"("depth":25})"));
}

TEST_CASE_FIXTURE(Importing, "a symbol becomes text for a sentence that no label can hold") {
  std::string walk;
  while (walk.size() < 5000) walk += "we went for a long walk. ";
  write("f", "time,a,b\n2024-05-14," + walk + "x," + walk + "y\n");
  write("earlier", "time,a,b\n2024-05-13,short one,ok\n");
  succeed("stemdb import s earlier; stemdb import s f --dry-run");
  CHECK_FALSE(contains(succeed("stemdb schema s"), "text"));
  CHECK(contains(succeed("stemdb import s f 2>&1"), "b becomes a text channel"));
  CHECK(contains(events(), R"("a":"short one","b":"ok")"));
  CHECK(contains(succeed("stemdb recall s b=walks --format csv"), walk + "y"));

  write("earlier", cells("a", {"idle", "idle"}));
  refuses("stemdb import labels earlier; stemdb import labels f",
          "stemdb alter labels --kind a=text");
}

TEST_CASE("advice: a pipe whose last row belies the first") {
  const auto late = [](const std::string& first, const std::string& last) {
    return "time,v\n" + many("2024-05-13," + first + '\n') + "2024-05-13," + last + '\n';
  };
  const auto ending = [](const std::string& first, const std::string& last) {
    return stored("v", {first, first, first, first, first, last});
  };
  check_stories({{late("a", "a|b"), {"--kind"}, ending("['a']", "['a','b']")},
                 {late("1", "007"), {"--kind"}, ending("'1'", "'007'")},
                 {late("unknown", "5"), {"--kind", "--missing"}, ending("", "5")}},
                "cat f | stemdb import s -");
}

TEST_CASE_FIXTURE(Importing, "a belied kind names the command that changes it") {
  write("a", "time,depth,entry,who\n2024-05-13,unknown,ok,ann\n");
  write("b", cells("depth", {"25", "35"}));
  write("c", cells("entry", {std::string(5000, 'x')}));
  succeed("stemdb import 'my s' a");
  const std::string to_number = "`stemdb alter 'my s' --kind depth=number --missing unknown`";
  refuses("stemdb import 'my s' b --skip-bad", to_number);
  refuses("stemdb import 'my s' b --scope who=ann", to_number);
  refuses("stemdb import 'my s' c --skip-bad", "`stemdb alter 'my s' --kind entry=text`");
  refuses("stemdb import new a b", "--missing unknown");
}

}  // namespace
}  // namespace stemdb::testing
