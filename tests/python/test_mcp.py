import asyncio
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import stemdb
from stemdb import Channel

mcp = pytest.importorskip("mcp")

SERVER = [sys.executable, "-m", "stemdb.mcp"]


class Refused(Exception):
    pass


class Client:
    def __init__(self, session):
        self.session = session

    async def text(self, tool, **arguments):
        result = await self.session.call_tool(tool, arguments)
        (content,) = result.content
        if result.isError:
            raise Refused(content.text)
        return content.text

    async def __call__(self, tool, **arguments):
        text = await self.text(tool, **arguments)
        return [json.loads(line) for line in text.split("\n") if line.startswith("{")]

    async def texts(self, tool, **arguments):
        return [line["text"] for line in await self(tool, **arguments)]

    async def tools(self):
        return {tool.name for tool in (await self.session.list_tools()).tools}


def converse(talk, *arguments):
    server = mcp.StdioServerParameters(
        command=SERVER[0], args=[*SERVER[1:], *map(str, arguments)], env=dict(os.environ)
    )

    async def run():
        async with (
            mcp.stdio_client(server, sys.__stderr__) as streams,
            mcp.ClientSession(*streams) as session,
        ):
            await session.initialize()
            await talk(Client(session))

    asyncio.run(asyncio.wait_for(run(), 120))


def test_an_agent_remembers_recalls_corrects_and_forgets(tmp_path):
    async def talk(call):
        assert await call.tools() == {
            "remember",
            "recall",
            "timeline",
            "count",
            "correct",
            "forget",
        }
        assert await call.text("recall", words="anything?") == "No memory matches."
        assert await call(
            "remember", text="lives in Paris", fact="home city", when="2023-01-05"
        ) == [{"id": 1}]
        await call(
            "remember", text="lives in Oslo", who="McKay", fact="home city", when="2023-02-01"
        )
        (moved,) = await call("remember", text="moved to Rom", fact="Home_City", when="2024-03-01")
        assert moved["outdates"]["text"] == "lives in Paris"
        await call("remember", text="null", who=None, when="yesterday")

        assert await call("correct", id="3", text="moved to Rome") == [
            {
                "id": 3,
                "time": "2024-03-01T00:00:00+01:00",
                "who": "user",
                "fact": "home city",
                "text": "moved to Rome",
            }
        ]
        lines = await call("recall", words="Where does she live?", who="user", limit=2)
        assert [(line["text"], line.get("outdated_by")) for line in lines] == [
            ("moved to Rome", None),
            ("lives in Paris", 3),
        ]
        assert await call.texts("recall", words="home city?", who="mckay", limit=1) == [
            "lives in Oslo"
        ]
        assert await call.texts("recall", words="Anything on McKay?", who="McKay", limit=99) == [
            "lives in Oslo"
        ]
        assert await call.texts("recall", words="null") == ["null"]
        assert await call.texts("timeline", when=2023) == ["lives in Paris", "lives in Oslo"]
        assert [line["id"] for line in await call("timeline", around=2, limit=3)] == [1, 2, 3]
        years = await call("count", words="lived", by="year")
        assert [(line["year"], line["count"]) for line in years] == [
            ("2023-01-01", 2),
        ]

        for tool, arguments, cause in [
            ("forget", {"ids": [3, 99]}, "no event with id 99"),
            ("forget", {"ids": [True]}, "no boolean"),
            ("remember", {"text": "hi", "speaker": "x"}, "not speaker"),
            ("recall", {"words": "x", "when": "last spring"}, "last spring"),
            ("remember", {"text": "dentist", "fact": "visit", "when": "2999-01-01"}, "lie ahead"),
            ("correct", {"id": 3}, "give the new text"),
        ]:
            with pytest.raises(Refused, match=cause):
                await call(tool, **arguments)
        assert "fact" not in (await call("correct", id=2, fact="none"))[0]
        assert await call("forget", ids=3) == [{"forgotten": 1}]
        assert await call.texts("recall", words="Rome Paris") == ["lives in Paris"]

    converse(talk, tmp_path / "new.stem", "--zone", "Europe/Paris")
    assert len(stemdb.Store(tmp_path / "new.stem")) == 3


def test_a_user_reaches_no_other_users_memories(tmp_path):
    path = tmp_path / "shared.stem"

    async def first(call):
        await call("remember", text="the secret code is plum", fact="code")

    async def second(call):
        await call("remember", text="no secret code here", fact="code")
        assert await call.texts("recall", words="plum code", context=4) == ["no secret code here"]
        assert await call.texts("timeline", around=2) == ["no secret code here"]
        assert (await call("count"))[0]["count"] == 1
        for tool, arguments in [
            ("timeline", {"around": 1}),
            ("correct", {"id": 1, "text": "mine"}),
            ("forget", {"ids": [1]}),
        ]:
            with pytest.raises(Refused, match="no event"):
                await call(tool, **arguments)

    async def everyone(call):
        assert [line["user"] for line in await call("recall", words="code")] == ["u2", "u1"]

    converse(first, path, "--user", "u1")
    converse(second, path, "--user", "u2")
    converse(everyone, path)


def test_a_store_of_ones_own_is_read_only_and_answers_stay_small(tmp_path):
    path = tmp_path / "own.stem"
    schema = stemdb.Schema(
        [Channel("note", "text"), Channel("speaker"), Channel.embedding("meaning", 768)]
    )
    with stemdb.Store(path, schema) as store:
        store.extend(
            {"note": "a long walk " * 5000, "speaker": f"s{i}", "meaning": [0.1] * 768}
            for i in range(40)
        )
    before = path.read_bytes()

    async def talk(call):
        assert await call.tools() == {"recall", "timeline", "count"}
        with pytest.raises(Refused, match="Unknown tool"):
            await call("forget", ids=[1])
        assert (await call("recall", words="walking", who="s7"))[0]["who"] == "s7"
        assert len(await call.text("recall", words="walking", limit=10)) < 6000
        assert (await call("timeline"))[0] == {"earlier": "there are more, up to id 30"}
        groups = await call("count", by="who")
        assert (len(groups), sum(group["count"] for group in groups)) == (31, 40)

    converse(talk, path, "--read-only")
    assert path.read_bytes() == before


def test_a_user_needs_the_channel_of_users(tmp_path):
    path = tmp_path / "own.stem"
    with stemdb.Store(path, stemdb.Schema([Channel("text", "text"), Channel("user_id")])) as store:
        store.extend({"text": "tea", "user_id": user} for user in ("u1", "u2"))
    ended = subprocess.run(
        [*SERVER, path, "--user", "u1"], input="", capture_output=True, text=True
    )
    assert "see --user-channel" in ended.stderr

    async def talk(call):
        assert [line["id"] for line in await call("recall", words="tea")] == [1]

    converse(talk, path, "--user", "u1", "--user-channel", "user_id")


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--read-only"], "none.stem"), (["--user", ""], "empty"), (["--language", "x"], "german")],
)
def test_a_bad_start_says_why(tmp_path, options, cause):
    ended = subprocess.run(
        [*SERVER, tmp_path / "none.stem", *options], input="", capture_output=True, text=True
    )
    assert (ended.returncode, ended.stdout) == (1, "")
    assert cause in ended.stderr


def test_the_manuals_settings_serve_the_store_that_it_makes(run_manual, tmp_path):
    run_manual("start-agent.md")
    page = (Path(__file__).parents[2] / "docs/start-agent.md").read_text()
    settings = json.loads(re.search("```json([^`]+)", page.replace("/path/to", str(tmp_path)))[1])
    arguments = settings["mcpServers"]["memory"]["args"]
    assert arguments[:2] == SERVER[1:]

    async def talk(call):
        found = await call.texts("recall", words="Where do I live?")
        assert found == ["I moved, and live in Rome.", "I live in Paris."]

    converse(talk, *arguments[2:])
