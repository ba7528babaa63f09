"""Exceptions whose message is fit to show a user: it names the cause and the remedy."""


class StudioError(Exception):
    """A problem that the user can put right."""


class DataError(StudioError, ValueError):
    """The data cannot be clustered as it is."""


class ReadError(DataError):
    """A file's content is not understood; other import options may help."""


class SettingsError(StudioError, ValueError):
    """A setting is out of range, or does not suit the data."""


class FileError(StudioError):
    """A file cannot be opened or written."""


class LimitError(StudioError):
    """The job is past a stated limit, or past the memory available."""


class Cancelled(Exception):
    """The user stopped the work before it had anything to show."""
