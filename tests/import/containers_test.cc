// Compressed files and JSON documents.
#include "stemdb/store.h"
#include "tests/import/importing.h"

namespace stemdb::testing {
namespace {

struct Unpacking : Importing {
  [[nodiscard]] std::uint64_t size(std::string_view store = "s") const {
    return Store::open(path(store)).size();
  }
};

TEST_CASE_FIXTURE(Unpacking, "gzip and zstd are read by content, and known by what they hold") {
  for (const std::string pack : {"gzip", "zstd"}) {
    INFO(pack);
    const std::string expected = events_of("time,n\n" + many("2024-05-13,1\n"));
    succeed(pack + " <f >z; rm s s-lock; stemdb import s z");
    CHECK((events() == expected));
    refuses("stemdb import s f", "already imported");
    refuses("cat z | stemdb import s -", "already imported");
    succeed("echo 2024-05-14,2 | " + pack + " >>z; stemdb import s z");
    CHECK(size() == 50'002);
    refuses("stemdb import s z", "already imported");
    succeed("rm -f t t-lock; (head -c 1 z; sleep 0.05; tail -c +2 z) | stemdb import t -");
    succeed("cat z | stemdb import t - --follow");
    CHECK(size("t") == 2 * 50'002);
  }
}

TEST_CASE_FIXTURE(Unpacking, "damaged compressed data imports nothing") {
  succeed("(echo time,n; seq 1700000000 1700099999 | sed 's/$/,1/') >rows");
  for (const std::string pack : {"gzip", "zstd"}) {
    INFO(pack);
    std::string bytes = succeed(pack + " <rows");
    rejects(bytes.substr(0, bytes.size() - 1), "the compressed data is cut short", "--skip-bad");
    rejects(bytes.substr(0, bytes.size() / 2), "the compressed data is cut short");
    refuses("cat f | stemdb import new - --skip-bad", "the compressed data is cut short");
    rejects(bytes + "garbage", "the compressed data is damaged");
    bytes[bytes.size() / 5] ^= 1;
    rejects(bytes, "the compressed data is");
  }
  rejects(succeed("tar cz rows"), "unpack it");
}

TEST_CASE_FIXTURE(Unpacking, "JSON in any layout gives the events of JSON Lines") {
  const std::string a = R"({"time":"2024-05-13","v":"}]\"\\","o":{"p":[1,2]}})";
  const std::string b = "{\n  \"time\": \"2024-05-14\"\n}";
  const std::string expected = events_of(a + "\n{\"time\":\"2024-05-14\"}\n");
  for (const std::string& text :
       {'[' + a + ',' + b + ']', "\n [\r\n" + a + ",\r\n" + b + "\n]\n",
        "[[" + a + "],[],[" + b + "]]", '[' + a + "]\n[" + b + ']', b + '\n' + a})
    CHECK_MESSAGE(events_of(text) == expected, text);
  CHECK(events_of(R"({"a":"[{","b":{"c":[)" + a + ',' + b + R"(]},"c":[{}]})", "--array b.c") ==
        expected);

  rejects('[' + a + ',', "after 1 item: the JSON is cut short", "--skip-bad");
  rejects('[' + a + "}", "the JSON is malformed", "--skip-bad");
  rejects('[' + a + "] x", "the JSON is malformed");
  rejects('[' + a + ",5]", "item 2: not a JSON object");
  rejects(R"({"a":[]})", "there is no array at 'b'", "--array b");
}

TEST_CASE_FIXTURE(Unpacking, "an array may be longer than a line, but an object may not") {
  const std::string item = R"({"time":"2024-05-13","v":")" + std::string(1000, 'x') + "\"},";
  succeed("(printf '{\"rows\":['; yes " + shell_word(item) +
          R"( | head -n 40000 | tr -d '\n'; echo '{"time":"2024-05-14"}]}') >f)");
  refuses("stemdb import s f", "--array rows");
  succeed("cat f | stemdb import s - --array rows --ignore v");
  CHECK(size() == 40'001);
  refuses(R"((printf '[{"v":"'; yes x | tr -d '\n') | stemdb import s -)",
          "an object is longer than 32 MiB");
}

TEST_CASE_FIXTURE(Unpacking, "of an array that has grown, only the new items are imported") {
  write("f", R"([{"time":"2024-05-13"}])");
  succeed("stemdb import s f");
  refuses("stemdb import s f", "already imported");
  write("f", R"([{"time":"2024-05-13"},{"time":"2024-05-14"}])");
  CHECK(contains(shell("gzip f; stemdb import s f.gz").err, "passed over 1 item"));
  CHECK(size() == 2);
}

TEST_CASE_FIXTURE(Unpacking,
                  "a grown log of clock times goes on from the day that it had reached") {
  const std::string command = "stemdb import s f --origin 2024-05-13 --order rising";
  write("f", "time\n23:00\n01:00\n");
  succeed(command + "; echo 02:00 >>f; " + command);
  CHECK(contains(events(), "2024-05-14T02:00"));
}

}  // namespace
}  // namespace stemdb::testing
