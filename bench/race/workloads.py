"""The workloads whose figure is nanoseconds per op, and who races in each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .programs import cpp_peer, rust_peer

NEXOSIM = "NeXosim"
PEERS: dict[str, Callable[[], Path]] = {
    NEXOSIM: partial(rust_peer, "nexosim"),
    "SystemC": partial(cpp_peer, "systemc"),
    "desque": partial(rust_peer, "desque"),
    "BinaryHeap": partial(rust_peer, "binary-heap"),
    "std::priority_queue": partial(cpp_peer, "priority-queue"),
}
_QUEUES = ("desque", "BinaryHeap", "std::priority_queue")


@dataclass(frozen=True)
class Workload:
    name: str
    checksum: str | None
    """At the default parameters. The M/M/1 queue has a mean time instead."""
    probe: str = ""
    """Parameters small enough to try NeXosim on thread counts that are a hundred times slower."""
    peers: tuple[str, ...] = (NEXOSIM, "SystemC")
    shortened: str = ""
    """Parameters for the race against the peers, where the defaults would take them minutes."""
    systemc_ways: tuple[str, ...] = ("",)
    """With many ties, a timed queue for each model may be faster than one for all."""


LARGE_MODELS = 262_144

WORKLOADS = (
    Workload("pingpong", "4fe51f214d4832b1", "M=200000"),
    Workload("chain", "32675cb4275880cd", "T=100"),
    Workload("pinball", "8b516ff4c17a1df6", "H=300"),
    Workload("funnel", "42ed725794fc6f74", "T=5"),
    Workload("broadcast", "b2b864aa47c8db36", "T=300"),
    Workload("query", "4d0957d1a0f99a28", "T=1000"),
    Workload("phold", "88e4320fc7cb8b3c", "E=2 H=4"),
    Workload("phold-dense", "88f8cf7ede9c8a8c", "H=8", systemc_ways=("Q=1", "Q=0")),
    Workload("phold-large", "dfd8b8c3bb6c4a6c", "N=1024 H=3", shortened="H=2"),
    Workload("phold-work", "71f44d9e1e57fcd1", "H=4", systemc_ways=("Q=1", "Q=0")),
    Workload("phold-link", "56db06460040d000", "N=1024 H=3 D=62500 L=6250"),
    Workload("heavy", "8975bb4776a88b3a", "T=50"),
    Workload("hold", "0058d6c42378e07a", peers=_QUEUES),
    Workload("hold-large", "000031bec17d01ac", peers=_QUEUES),
    Workload("mm1", None, "M=5000", peers=(NEXOSIM, "SystemC", "desque")),
)
