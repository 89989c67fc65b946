"""An embedded database for episodic memory. Start with Store."""

from stemdb import _native
from stemdb.cue import ANY, Around, Between, Cue, Not
from stemdb.episode_types import (
    Consolidation,
    Drop,
    Episode,
    Forgetting,
    GoalBelief,
    Layout,
    Loss,
    Outlook,
    Recalled,
    Recipe,
    Reconstruction,
    Script,
    Step,
)
from stemdb.episodes import Episodes, Watcher
from stemdb.errors import (
    Busy,
    Damaged,
    Error,
    InvalidArgument,
    IOFailure,
    NoSpace,
    NotAStore,
    NotFound,
    ReadOnly,
    UnsupportedFormat,
)
from stemdb.nodes import Completion, Node, NodeHit, Nodes
from stemdb.reader import Reader
from stemdb.results import Appended, ChannelInfo, Event, Explanation, Hit, Info, Match, Placement
from stemdb.schema import Channel, Field, Schema
from stemdb.store import Store, destroy
from stemdb.writer import Writer

__version__ = _native.version()

__all__ = [
    "ANY",
    "Appended",
    "Around",
    "Between",
    "Busy",
    "Channel",
    "ChannelInfo",
    "Completion",
    "Consolidation",
    "Cue",
    "Damaged",
    "Drop",
    "Episode",
    "Episodes",
    "Error",
    "Event",
    "Explanation",
    "Field",
    "Forgetting",
    "GoalBelief",
    "Hit",
    "IOFailure",
    "Info",
    "InvalidArgument",
    "Layout",
    "Loss",
    "Match",
    "NoSpace",
    "Node",
    "NodeHit",
    "Nodes",
    "Not",
    "NotAStore",
    "NotFound",
    "Outlook",
    "Placement",
    "ReadOnly",
    "Reader",
    "Recalled",
    "Recipe",
    "Reconstruction",
    "Schema",
    "Script",
    "Step",
    "Store",
    "UnsupportedFormat",
    "Watcher",
    "Writer",
    "destroy",
]
