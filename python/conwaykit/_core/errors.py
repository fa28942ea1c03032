"""The package's own exception."""


class TooLargeError(ValueError, MemoryError):
    """The work is past a documented limit or the memory budget."""
