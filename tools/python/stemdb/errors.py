"""What stemdb raises. A value of the wrong type raises the built-in TypeError."""


class Error(Exception):
    """The base of the others. A call that raises one has changed nothing in the store."""


class InvalidArgument(Error, ValueError):
    """A value, cue or schema breaks a rule or a limit."""


class NotFound(Error, LookupError):
    """There is no such store, channel, field, event, node or episode."""


class NotAStore(Error):
    """The path holds something else."""


class UnsupportedFormat(Error):
    """A later release wrote the store."""


class Damaged(Error):
    """A checksum or a structural check failed."""


class ReadOnly(Error):
    """The store cannot be written."""


class Busy(Error):
    """Another handle or process stands in the way."""


class IOFailure(Error, OSError):
    """The operating system refused."""


class NoSpace(IOFailure):
    """The disk, a quota or the address space is full."""
