// Files as people save them give the events of a clean one, or a message that names the doubt.
#include "tests/import/importing.h"

namespace stemdb::testing {
namespace {

constexpr std::string_view clean_events =
    R"({"time":"2021-03-20T00:22:00Z","ship":"Søby","speed":1.5})"
    "\n"
    R"({"time":"2021-03-21T14:05:00Z","ship":"Ann B","speed":1200})"
    "\n";

TEST_CASE_FIXTURE(Importing, "spellings of one file") {
  for (const std::string text : {
           "time,ship,speed\n2021-03-20T00:22:00Z,Søby,1.5\n2021-03-21T14:05:00Z,Ann B,1200\n",
           "\xEF\xBB\xBF\"time\",ship,speed\r\n2021-03-20 00:22,Søby,1.5\r\n2021-03-21 14:05,Ann "
           "B,\"1200\"",
           "time,ship,speed\r2021-03-20 00:22,\"Søby\",1.5\r2021-03-21 14:05,Ann B,1200\r",
           "Time; Ship ;SPEED\n20.03.2021 00:22;Søby;1,5\n21.03.2021 14:05; Ann B;1.200\n",
           "time,ship,speed\nUTC,,m/s\n,,Avg\n2021-03-20 00:22,Søby,1.5\n2021-03-21 14:05,Ann "
           "B,1200\n",
           "sep=|\ntime|ship|speed\n1616199720|Søby|1.5\n1616335500|Ann B|1,200\n",
           "Start time\t\tShip\tSpeed\n----------\t\t----\t-----\n20-Mar-2021 "
           "00:22:00\t\tSøby\t\t\t1.5\n21-Mar-2021 14:05:00\tAnn B\t1200\t\n",
           "Harbour log, March\nExported,2021-04-01\n\n# Timestamp,ship,speed,draught\n20/03/2021 "
           "00:22,Søby,1.5,NA\n,,,\n\n21/03/2021 14:05,Ann B,1200,\n",
           "Harbour log,,,,\n,date,time,ship,speed\n,3/21/2021,2:05 PM,Ann "
           "B,1200\n,3/20/2021,12:22 AM,Søby,1.5\n",
           "ship,ts,speed,\nSøby,1616199720000,1.5,\nship,ts,speed,\nAnn B,1616335500000,1.2e3,\n",
           "time,ship,speed\n2021-03-20T01:22+01:00, \"Søby\", 1.5\n2021-03-21T09:05-0500,Ann "
           "B,1200\n",
           "{\"time\":1616199720,\"ship\":\"Søby\",\"speed\":1.5,\"draught\":null}\r\n\r\n{"
           "\"speed\":1200,\"ship\":\"Ann B\",\"time\":\"2021-03-21 14:05\"}",
       }) {
    CHECK_MESSAGE(events_of(text) == clean_events, text);
  }
}

TEST_CASE_FIXTURE(Importing, "encodings") {
  write("clean", "time,ship,speed\n2021-03-20 00:22,Søby,1.5\n2021-03-21 14:05,Ann B,1200\n");
  const auto encoded = [&](const std::string& name) {
    return succeed("iconv -f UTF-8 -t " + name + " clean");
  };
  CHECK(events_of("\xFF\xFE" + encoded("UTF-16LE")) == clean_events);
  CHECK(events_of("\xFE\xFF" + encoded("UTF-16BE")) == clean_events);
  CHECK(events_of(encoded("CP1252"), "--encoding windows-1252") == clean_events);
  rejects(encoded("CP1252"),
          "f, line 2: this is not UTF-8 text; name its encoding, such as --encoding");
  rejects(encoded("UTF-16LE"), "--encoding utf-16le");
  rejects("\xFF\xFE" + encoded("UTF-16LE") + "x", "ends inside a character");
  rejects("\x1F\x8B\x08", "compressed");
}

TEST_CASE_FIXTURE(Importing, "a doubt names the option that settles it") {
  const auto settles = [&](std::string_view text, const std::string& always,
                           std::string_view advice, const std::string& option,
                           std::string_view expected) {
    rejects(text, advice, always + " --skip-bad");
    const std::string events = events_of(text, always + ' ' + option);
    CHECK_MESSAGE(contains(events, expected), events);
  };
  settles("time\n01/02/2021\n", "", "--day-first or --month-first", "--day-first", "2021-02-01T");
  settles("time\n2021-11-07 01:30\n", "--input-zone America/New_York", "--clock-change",
          "--clock-change later", "T06:30:00Z");
  settles("time\n90\n", "", "--epoch", "--epoch s", "1970-01-01T00:01:30Z");
  settles("time;n\n2021-01-01;1,234\n", "", "--decimal", "--decimal comma", ":1.234}");
  settles("2021-01-01,ann\n2021-01-02,bob\n", "", "--columns", "--columns time,who",
          R"("who":"ann")");
  settles("sent,read\n2021-01-01,2021-01-02\n", "", "--time", "--time read",
          R"("time":"2021-01-02)");
  rejects("time,a,b\n2021-01-01,x\n", "--short-rows");
  CHECK(contains(events_of("time,a,b\n2021-01-01,x\n", "--short-rows"), R"("a":"x"})"));
  rejects("time,n\n2021-01-01,-\n2021-01-02,2\n", "--missing='-'");
  settles("time,a,a\n2021-01-01,1,2\n", "", "--columns", "--columns time,a,b --skip-lines 1",
          R"("b":2)");
}

TEST_CASE_FIXTURE(Importing, "the store's zone and the file's") {
  CHECK(events_of("time\n2021-07-01 12:00\n", "--zone America/New_York --input-zone UTC") ==
        "{\"time\":\"2021-07-01T08:00:00-04:00\"}\n");
  write("g", "time\n2021-07-01 12:00:01\n");
  refuses("stemdb import s g --zone UTC", "--input-zone UTC");
  succeed("stemdb import s g --input-zone America/New_York");
  CHECK(contains(events(), "12:00:01-04:00"));
}

TEST_CASE_FIXTURE(Importing, "starts and ends") {
  for (const std::string text : {
           "Start time,End time\n2021-01-01 02:27,2021-01-01 10:18\n",
           "start_date,start_time,end_date,end_time\n2021-01-01,02:27,2021-01-01,10:18\n",
           "date,start,end\n2021-01-01,02:27,10:18\n",
           "start,stop\n1609468020,1609496280\n",
           "start,end\n1609468020,1609496280\n",
       }) {
    CHECK_MESSAGE(events_of(text) ==
                      R"({"time":"2021-01-01T02:27:00Z","end":"2021-01-01T10:18:00Z"})"
                      "\n",
                  text);
  }
}

TEST_CASE_FIXTURE(Importing, "a bad first row is not taken for units") {
  rejects("time,who,n\nsoon,ann,1\n2021-01-02,bob,2\n", "line 2");
  rejects("time,who,n\nsoon,ann,\n2021-01-02,bob,2\n", "line 2");
  rejects("time,who,n\nsoon,ann,fast\n2021-01-02,ann,2\n", "line 2");
}

TEST_CASE_FIXTURE(Importing, "quotes keep what is inside them") {
  CHECK(events_of("time,a,b\n2021-01-01,\" x,\"\"y\"\"\r\n\nz\",\"\"\n2021-01-02,5\" disk,NA\n") ==
        R"({"time":"2021-01-01T00:00:00Z","a":" x,\"y\"\u000d\n\nz"})"
        "\n"
        R"({"time":"2021-01-02T00:00:00Z","a":"5\" disk"})"
        "\n");
  CHECK(
      contains(events_of("time,a,b\n2021-01-01,NA,-\n", "--keep-na --missing -"), R"("a":"NA"})"));
}

}  // namespace
}  // namespace stemdb::testing
