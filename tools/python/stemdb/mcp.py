"""Serves a store as an AI agent's memory, over standard input and output."""

import argparse
import os
import sys
from typing import Any

from stemdb.errors import Error, InvalidArgument
from stemdb.schema import Channel, Schema
from stemdb.store import Store

try:
    from mcp.server.fastmcp import FastMCP
    from mcp.server.fastmcp.exceptions import ToolError
    from mcp.types import ToolAnnotations
except ModuleNotFoundError as missing:
    missing.msg += "; the tool server needs it: pip install 'mcp>=1.28,<2'"
    raise

from stemdb.memory_tools import MemoryTools, Roles

SECONDS_TO_WAIT = 20


def _as_meant(name: str, value: object, wanted: str) -> object:
    """A model may give a year as a number, or one id in place of a list."""
    if any(isinstance(each, bool) for each in (value if isinstance(value, list) else [value])):
        raise ToolError(f"`{name}` takes no boolean")
    if wanted == "string" and isinstance(value, int):
        return str(value)
    is_one_id = isinstance(value, int) or (isinstance(value, str) and value.isdigit())
    return [value] if wanted == "array" and is_one_id else value


class _Server(FastMCP[None]):
    async def call_tool(self, name: str, arguments: dict[str, Any]) -> Any:
        """The SDK drops an argument that it does not know, which would widen a question."""
        for tool in await self.list_tools():
            if tool.name != name:
                continue
            known = tool.inputSchema["properties"]
            if unknown := sorted(arguments.keys() - known):
                raise ToolError(f"{name} takes {', '.join(known)}, not {', '.join(unknown)}")
            arguments = {
                key: _as_meant(key, value, known[key]["type"])
                for key, value in arguments.items()
                if value is not None
            }
        return await super().call_tool(name, arguments)


def _roles_in(schema: Schema, options: argparse.Namespace) -> Roles:
    kinds = {channel.name: channel.kind for channel in schema.channels}
    texts = [name for name, kind in kinds.items() if kind == "text"]
    if options.text_channel is None and len(texts) > 1 and "text" not in texts:
        raise InvalidArgument(f"give --text-channel, one of {', '.join(texts)}")
    roles = Roles(
        text=options.text_channel or (texts[0] if len(texts) == 1 else "text"),
        who=options.who_channel
        or ("who" if "who" in kinds or "speaker" not in kinds else "speaker"),
        fact=options.fact_channel or "fact_name",
        user=options.user_channel or "user",
    )
    needed = {"text": options.read_only, "user": options.user is not None}
    for role, name in vars(roles).items():
        allowed = ("text",) if role == "text" else ("symbol", "set")
        if kinds and name not in kinds and (needed.get(role) or vars(options)[f"{role}_channel"]):
            raise InvalidArgument(f"the store has no channel '{name}'; see --{role}-channel")
        if name in kinds and kinds[name] not in allowed:
            raise InvalidArgument(f"'{name}' is a {kinds[name]}; see --{role}-channel")
    return roles


def _open(options: argparse.Namespace) -> tuple[Store, Roles]:
    """Creates the store, or adds the channels that it lacks."""
    stored = Schema(zone=options.zone or "UTC")
    if options.read_only or os.path.exists(options.store):
        with Store(options.store, read_only=True) as existing:
            stored = existing.schema
    if stored.zone == "simulated":
        raise InvalidArgument("the tools speak of dates, and the store's time is simulated")
    roles = _roles_in(stored, options)
    channels = [Channel(roles.text, "text", language=options.language or "")]
    channels += [Channel(roles.who), Channel(roles.fact), Channel(roles.user)]
    known = {channel.name: channel for channel in stored.channels}
    text = known.get(roles.text, channels[0])
    if options.language and (text.language or "english") != options.language:
        raise InvalidArgument("the store has another language; 'stemdb schema' changes it")
    lacking = [channel for channel in channels if channel.name not in known]
    schema = Schema([] if options.read_only else lacking, zone=options.zone or stored.zone)
    store = Store(options.store, schema, read_only=options.read_only, timeout=SECONDS_TO_WAIT)
    return store if options.user is None else store.scoped({roles.user: options.user}), roles


def _serve(store: Store, roles: Roles, read_only: bool) -> None:
    tools = MemoryTools(store, roles)
    server = _Server("stemdb", "Long-term memory. Recall before you answer.", log_level="WARNING")
    reading = ToolAnnotations(readOnlyHint=True, openWorldHint=False)
    adding = ToolAnnotations(destructiveHint=False, openWorldHint=False)
    changing = ToolAnnotations(destructiveHint=True, openWorldHint=False)
    for tool, hints in (
        (tools.remember, adding),
        (tools.recall, reading),
        (tools.timeline, reading),
        (tools.count, reading),
        (tools.correct, changing),
        (tools.forget, changing),
    ):
        if hints is reading or not read_only:
            server.add_tool(tool, annotations=hints, structured_output=False)
    server.run("stdio")


def main() -> None:
    parser = argparse.ArgumentParser("python -m stemdb.mcp", description=__doc__)
    parser.add_argument("store", type=os.path.expanduser, help="it is created if there is none")
    parser.add_argument("--user", help="see and change only this user's memories")
    parser.add_argument("--read-only", action="store_true", help="offer no tool that writes")
    parser.add_argument("--zone", help="a new store's zone, such as Europe/Paris (UTC)")
    parser.add_argument("--language", help="a new store's language (english)")
    for role in ("text", "who", "fact", "user"):
        parser.add_argument(f"--{role}-channel", metavar="CH", help="in a store of your own")
    options = parser.parse_args()
    try:
        store, roles = _open(options)
    except Error as error:
        sys.exit(f"stemdb.mcp: {error}")
    _serve(store, roles, options.read_only)


if __name__ == "__main__":
    main()
