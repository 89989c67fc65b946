#include "stemdb/store.h"
#include "tests/import/importing.h"

namespace stemdb::testing {
namespace {

struct Inferring : Importing {
  // Such as "who:symbol position:vector2".
  [[nodiscard]] std::string kinds_of(std::string_view text, const std::string& options = {}) const {
    write("f", text);
    succeed("rm -f s s-lock; stemdb import s f " + options);
    std::string kinds;
    for (const Channel& channel : Store::open(path("s")).schema().channels) {
      kinds += (kinds.empty() ? "" : " ") + channel.name + ':';
      kinds += channel.metric == Metric::cosine ? "cosine" : name_of(channel.kind);
      if (channel.kind == Kind::vector) kinds += std::to_string(channel.dimensions);
    }
    return kinds;
  }
};

TEST_CASE_FIXTURE(Inferring, "prose is text, however short the first rows are") {
  CHECK(kinds_of("time,note,user_messages,context,comment\n2021-01-01,ok,hi,ok,7\n") ==
        "note:text user_messages:text context:symbol comment:number");
  CHECK(kinds_of("time,line,说,at,doing\n2021-01-01,I fed the goats.,我们今天去公园，好吗,"
                 "Grand Army Plaza & Central Park S,having a snack|using the phone|going out\n") ==
        "line:text 说:text at:symbol doing:set");
  CHECK(kinds_of(
            "time,line\n2021-01-01,tried sort | uniq | sort on the feed list and had no luck\n") ==
        "line:text");
  CHECK(kinds_of("time,a,b,c,userMessage,name,has_comments,contents\n2021-01-01,Hi!,Der Kunde hat "
                 "Probleme mit Rechnung 1.,"
                 "我今天去了东京看朋友然后吃了饭,ok,Иванов И. И.,true,keys|mug\n") ==
        "a:text b:text c:text usermessage:text name:symbol has_comments:symbol contents:set");
  CHECK(kinds_of("time,weather_description\n" + many("2021-01-01,light rain\n")) ==
        "weather_description:symbol");
  const std::string start = "time,line\n" + many("2021-01-01,ok\n");
  std::string sentences;
  for (int i = 0; i < 20; ++i)
    sentences += "2021-01-02,we walked " + std::to_string(i) + " miles today.\n";
  CHECK(kinds_of(start + sentences) == "line:text");
  CHECK(kinds_of(start + many("2021-01-02,the connection was closed by its peer\n")) ==
        "line:symbol");
  write("late", start + sentences);
  CHECK(contains(succeed("cat late | stemdb import piped - && stemdb dump piped | tail -1"),
                 "19 miles"));
}

TEST_CASE_FIXTURE(Inferring, "the rules") {
  CHECK(kinds_of("time,x,y,hand_x,hand_y,hand_z,Lon,Lat\n2021-01-01,1,2,3,4,5,6,7\n") ==
        "position:vector2 hand:vector3 location:geo");
  CHECK(kinds_of("time,decimalLatitude,decimalLongitude,gpsLat,gpsLon\n2021-01-01,1,2,3,4\n") ==
        "location:geo gps:geo");
  CHECK(kinds_of("time,latitude_deg,longitude_deg\n2021-01-01,1,2\n") == "location:geo");
  CHECK(events_of("time,embedding,tags\n2021-01-01,\"[ 1.  -2.5e-01\n 3. ]\",\"['a', 'b']\"\n") ==
        R"({"time":"2021-01-01T00:00:00Z","embedding":[1,-0.25,3],"tags":["a","b"]})"
        "\n");
  CHECK(kinds_of("time,0,1\n2021-01-01,1,2\n") == "0:number 1:number");
  CHECK(kinds_of("timestamp,location-long,location-lat,eobs:battery-voltage\n2021-01-01,1,2,3\n") ==
        "location:geo eobs:battery-voltage:number");
  CHECK(kinds_of("time,agent,ship,tag_id,count,with\n2021-01-01,007,219000111,4,4,a\n"
                 "2021-01-02,12,219000112,5,5,a|b\n") ==
        "agent:symbol ship:symbol tag_id:symbol count:number with:set");
  CHECK(kinds_of("time,note,Room Name,,end\n2021-01-01," + std::string(300, 'x') + ",a,b,c\n") ==
        "note:text room_name:symbol column_4:symbol end_:symbol");
  CHECK(
      kinds_of(R"({"time":"2021-01-01","v":[1,2],"embedding":[1,0.5],"tags":["a"],"on":[true],)"
               R"("ids":[4,5],"n":"12","arm":{"x":1,"y":2,"open":true}})") ==
      "v:vector2 embedding:cosine2 tags:set on:bits ids:set n:symbol arm:vector2 arm.open:symbol");
}

TEST_CASE_FIXTURE(Inferring, "options override the rules") {
  CHECK(kinds_of("time,x,y,room,lit,secret\n2021-01-01,1,2,3,0101,a\n",
                 "--kind x=number --kind room=symbol --kind lit=bits --ignore secret") ==
        "x:number y:number room:symbol lit:bits");
  rejects("time,a\n2021-01-01,1\n", "--kind: there is no column 'b'", "--kind b=symbol");
}

TEST_CASE_FIXTURE(Inferring, "columns that a schema leaves out are inferred") {
  write("s.toml",
        "[channels.room]\nkind = \"symbol\"\n[fields.place]\nchannels = [\"position\"]\n");
  CHECK(kinds_of("time,Room,x,y\n2021-01-01,1,2,3\n2021-01-02,1,4,5\n", "--schema s.toml") ==
        "room:symbol position:vector2");
  CHECK(contains(succeed("stemdb schema s"), "[fields.place]"));
}

TEST_CASE_FIXTURE(Inferring, "what a schema says about times is not guessed again") {
  write("s.toml", "[time]\ncolumn = \"date\"\n[channels.until]\nkind = \"text\"\n");
  CHECK(events_of("date,timestamp,until\n2021-01-01,2022-01-01 08:00,2023-01-01\n",
                  "--schema s.toml") ==
        R"({"time":"2021-01-01T00:00:00Z","until":"2023-01-01","timestamp":"2022-01-01 08:00"})"
        "\n");
  write("g", "logged\n2021-01-02\n");
  CHECK(contains(shell("stemdb import s g").err, "took the time from 'logged'"));
}

TEST_CASE_FIXTURE(Inferring, "a new field learns with the scales of the whole import") {
  write("s.toml", "[channels.n]\nkind = \"number\"\n[fields.level]\nchannels = [\"n\"]\n");
  CHECK(kinds_of("time,n\n" + many("2021-01-01,0\n") + "2021-01-01,500\n", "--schema s.toml") ==
        "n:number");
  CHECK(contains(succeed("stemdb recall s --in level n=0 --explain"), "(scale 500 auto)"));
}

TEST_CASE_FIXTURE(Inferring, "the last row of a long file still counts") {
  const std::string start = "time,who,n,late\n" + many("01/02/2021,ann,1,\n");
  CHECK(kinds_of(start + "13/02/2021,ann|bob,007,1.5\n") == "who:set n:symbol late:number");
  CHECK(succeed("stemdb between s 2021-02-01 2021-02-01 --format jsonl | wc -l") == "50001\n");
  refuses("cat f | stemdb import t - --day-first", "line 50003, column 'who'");
  succeed("cat f | stemdb import t - --day-first --kind who=set --kind n=symbol");
  CHECK(contains(succeed("stemdb around t 50002 --format jsonl"), R"("n":"007","late":1.5})"));
}

TEST_CASE_FIXTURE(Importing, "a later file may order, spell and add columns as it likes") {
  write("a", "time,who,latitude,longitude,mood\n2021-01-01,7a,1,2,\n");
  write("b", "Lon,Mood,WHO,Date,Time,Lat\n4,calm,8,2021-01-02,09:00,3\n");
  const std::string expected =
      R"({"time":"2021-01-01T00:00:00Z","who":"7a","location":{"latitude":1,"longitude":2}})"
      "\n"
      R"({"time":"2021-01-02T09:00:00Z","who":"8","location":{"latitude":3,"longitude":4},"mood":"calm"})"
      "\n";
  succeed("stemdb import s a; stemdb import s b");
  CHECK(events() == expected);
  succeed("rm s s-lock; stemdb import s a b");
  CHECK(events() == expected);
}

}  // namespace
}  // namespace stemdb::testing
