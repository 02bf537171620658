"""The exceptions, each with the engine's message."""

from importlib import import_module


class Error(Exception):
    """Any refusal or failure of a simulation."""

    __module__ = "tactus"
    status = ""
    """Its name in C, such as "TAC_ERR_PAST"."""


class ModelError(Error):
    """A model has failed, or the run has."""


class UnknownNameError(Error, LookupError):
    """A type, parameter or path is unknown, malformed or taken."""


class WrongTypeError(Error, TypeError):
    """A value or a port is not of the kind that is needed."""


class BadValueError(Error, ValueError):
    """A value, a time or a file's content is malformed or out of range."""


class StateError(Error, RuntimeError):
    """The call cannot be made now: the simulation has started, or is busy or closed."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class WaitError(Error, TimeoutError):
    """The run ended before the value that was waited for."""


for _kind in Error.__subclasses__():
    _kind.__module__ = Error.__module__

_KINDS: dict[str, type[Error]] = {
    "ARGUMENT": BadValueError,
    "CLOSED": StateError,
    "FORMAT": BadValueError,
    "IO": FileError,
    "LOOP": ModelError,
    "MODEL": ModelError,
    "NAME": UnknownNameError,
    "PAST": BadValueError,
    "PORT": WrongTypeError,
    "QUERY": ModelError,
    "RANGE": BadValueError,
    "STATE": StateError,
    "TIMEOUT": WaitError,
    "TYPE": WrongTypeError,
}


def error_for(status: str, message: str) -> Error:
    error = _KINDS.get(status.removeprefix("TAC_ERR_"), Error)(message)
    error.status = status
    return error


def require(module: str, extra: str) -> None:
    """Says how to install an optional dependency, if it is missing."""
    try:
        import_module(module)
    except ModuleNotFoundError as missing:
        raise ModuleNotFoundError(
            f"this needs {module}: pip install {module}, or tactus with its extra [{extra}]"
        ) from missing
