"""Has gdb show a model as its own members, and a port or a time in one line.

    gdb -x tactus-gdb.py --args ./program --break-at 90s

It adds $tac_now(model) and $tac_path(model). It only reads memory, so it serves on a core file too,
and it needs debug information for the program, but not for the library.
"""

from collections.abc import Iterator
from decimal import Decimal

import gdb  # type: ignore[import-untyped,import-not-found,unused-ignore]

LONGEST_TEXT = 4096
KINDS = [
    "input",
    "timer",
    "output",
    "observable",
    "request",
    "single request",
    "replier",
    "stopper",
    "slot",
    "fifo",
    "mailbox",
    "task",
    "tasks",
    "store",
    "container",
    "resource",
    "line",
]  # as in tac_port_kind
UNITS = {"s": 0, "ms": -3, "us": -6, "ns": -9, "ps": -12, "fs": -15}


def time_text(ticks: int) -> str:
    digits = int(gdb.parse_and_eval("*(int *)&'tac__resolution'"))
    seconds = Decimal(ticks) / 10**digits
    for unit, exponent in UNITS.items():
        count = seconds.scaleb(-exponent)
        if abs(count) >= 1:
            return f"{count.normalize():f} {unit}"
    return "0 s"


def header_of(address: int) -> gdb.Value | None:
    """What the library keeps in front of a model, which points to itself; or None."""
    try:
        kind = gdb.lookup_type("tac__model")
        header = gdb.Value(address - kind.sizeof).cast(kind.pointer())
        return header.dereference() if header["init"]["model"] == header else None
    except gdb.error:
        return None


def has_member(kind: gdb.Type, name: str) -> bool:
    kind = kind.strip_typedefs()
    return kind.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION) and any(
        field.name == name if field.name else has_member(field.type, name)
        for field in kind.fields()
    )


def is_port(kind: gdb.Type) -> bool:
    return has_member(kind, "tac__kind")


def has_ports(kind: gdb.Type) -> bool:
    def element(member: gdb.Type) -> gdb.Type:
        is_many = member.code in (gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_PTR)
        return member.target() if is_many else member

    return any(is_port(element(field.type.strip_typedefs())) for field in kind.fields())


def members(value: gdb.Value) -> Iterator[tuple[str, gdb.Value]]:
    """Those that are the user's, with those of an anonymous member in its place."""
    for field in value.type.strip_typedefs().fields():
        if not field.name:
            yield from members(value[field])
        elif hasattr(field, "bitpos") and not field.name.startswith("tac__"):
            yield field.name, value[field]


def payload_name(pointer: gdb.Value) -> str:
    name = str(pointer.type.target())
    return "void" if name == "tac_nothing" else name


def kind_name(port: gdb.Value) -> str:
    place = int(port["tac__kind"].type.target().sizeof).bit_length() - 1
    return KINDS[place] if place < len(KINDS) else "port"


def receivers(output: gdb.Value) -> str:
    if output["direct"]:
        return f"to {output['direct']['model']['path'].string()}"
    if not output["fanout"]:
        return "no connection of its own"
    count = int(output["fanout"].cast(output["direct_number"].type.pointer()).dereference())
    return f"{count} connection{'s' * (count != 1)}"


class Port:
    def __init__(self, port: gdb.Value) -> None:
        self.port = port

    def to_string(self) -> str:
        port = self.port
        types = payload_name(port["tac__value"])
        if payload_name(port["tac__reply"]) != "void":
            types += f" -> {payload_name(port['tac__reply'])}"
        parts = [f"{kind_name(port)} of {types}"]
        if not port["tac__base"]["model"]:
            parts.append("in no model")
        elif has_member(port["tac__core"].type, "direct"):
            parts.append(receivers(port["tac__core"]))
        parts += [
            f"{name} = {value.format_string(pretty_structs=False)}" for name, value in members(port)
        ]
        return f"<{', '.join(parts)}>"


class Model:
    def __init__(self, model: gdb.Value, header: gdb.Value) -> None:
        self.model = model
        self.header = header

    def to_string(self) -> str:
        now = time_text(int(self.header["outbox"]["now"]))
        return f"{self.header['path'].string()} at {now}"

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        return members(self.model)


class Time:
    def __init__(self, time: gdb.Value) -> None:
        self.time = time

    def to_string(self) -> str:
        return time_text(int(self.time))


class Bytes:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        size = min(int(self.value["size"]), LONGEST_TEXT)
        try:
            return str(self.value["data"].string("utf-8", "backslashreplace", size) if size else "")
        except gdb.error:  # a variable that is not set yet
            return "<unreadable>"

    def display_hint(self) -> str:
        return "string"


def printer_for(value: gdb.Value) -> Port | Model | Time | Bytes | None:
    if value.type.unqualified().name in ("tac_time", "tac_duration"):
        return Time(value)
    kind = value.type.strip_typedefs()
    if kind.code not in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        return None
    if kind.tag == "tac_bytes":
        return Bytes(value)
    if is_port(kind):
        return Port(value)
    # A struct that is a model's first member has the same address, but no ports.
    if value.address is None or not has_ports(kind):
        return None
    header = header_of(int(value.address))
    return None if header is None else Model(value, header)


def header_in(model: gdb.Value) -> gdb.Value:
    header = header_of(int(model))
    if header is None:
        raise gdb.GdbError("The argument must be a pointer to a model, or the simulation.")
    return header


class Now(gdb.Function):  # type: ignore[misc,unused-ignore]
    """$tac_now(model): the simulated time, as in `break Pump_on_tick if $tac_now(self) > 5e9`."""

    def invoke(self, *model: gdb.Value) -> gdb.Value:
        return header_in(*model)["outbox"]["now"]


class Path(gdb.Function):  # type: ignore[misc,unused-ignore]
    """$tac_path(model): its path, as in `break Pump_on_tick if $_streq($tac_path(self), "a")`."""

    def invoke(self, *model: gdb.Value) -> str:
        return str(header_in(*model)["path"].string())


gdb.pretty_printers.append(printer_for)
Now("tac_now")
Path("tac_path")
