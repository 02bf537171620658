"""Times the Python package of a build folder, and prints key=value pairs: in_process.py BUILD."""

import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path

BUILD = Path(sys.argv[1])
sys.path[0] = str(BUILD / "python")

import tactus  # noqa: E402

CALLS = 20_000
VALUES = 1_000_000
NODES, TOKENS, HOPS, LONGEST_WAIT = 1024, 16, 200, 10**9  # as in bench/phold.c
NEIGHBOURS = {"out[0]": 1, "out[1]": 7, "out[2]": 61, "out[3]": 509}
WORD = 2**64 - 1


def seconds(call: Callable[[], object], times: int = 1) -> float:
    return min(timeit.repeat(call, number=times, repeat=3)) / times


def calls() -> dict[str, float]:
    """On the bench that the servers are raced on."""
    with tactus.Simulation() as sim:
        sim.load(BUILD / "bench/libserved.so")
        sim.add_bench()
        events = sim.watch("events")
        sim.process("emit", VALUES)
        if events.to_numpy()[1].sum() != VALUES * (VALUES - 1) // 2:
            sys.exit("the watch has other values than were sent")
        return {
            "step_us": 1e6 * seconds(sim.step, CALLS),
            "process_us": 1e6 * seconds(lambda: sim.process("add", 2), CALLS),
            "query_us": 1e6 * seconds(lambda: sim.query("total"), CALLS),
            "numpy_ms": 1e3 * seconds(events.to_numpy),
            "pandas_ms": 1e3 * seconds(events.to_pandas),
        }


def mix(x: int) -> int:
    x = x + 0x9E3779B97F4A7C15 & WORD
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & WORD
    x = (x ^ x >> 27) * 0x94D049BB133111EB & WORD
    return x ^ x >> 31


def phold() -> dict[str, float | str]:
    tokens = [(f"node[{i // TOKENS}].in", (mix(i), HOPS)) for i in range(NODES * TOKENS)]
    with tactus.Simulation(threads=1) as sim:
        sim.load(BUILD / "bench/libphold.so")
        start = time.perf_counter()
        nodes = [f"node[{i}]" for i in range(NODES)]
        for node in nodes:
            sim.add("Node", node, longest_wait=LONGEST_WAIT)
        for i, node in enumerate(nodes):
            for port, hop in NEIGHBOURS.items():
                sim.connect(f"{node}.{port}", f"{nodes[(i + hop) % NODES]}.in")
        built = time.perf_counter()
        for path, token in tokens:
            sim.schedule(path, token, at="1ns")
        scheduled = time.perf_counter()
        sim.run()
        ended = time.perf_counter()
        checksum = sum((2 * i + 1) * sim.read(f"{node}.tally.sum") for i, node in enumerate(nodes))
    return {
        "build_us": 1e6 * (built - start) / NODES,
        "schedule_us": 1e6 * (scheduled - built) / len(tokens),
        "ns_per_op": 1e9 * (ended - scheduled) / (len(tokens) * HOPS),
        "checksum": f"{checksum & WORD:016x}",
    }


figures = {**phold(), **calls()}
print(*(f"{k}={v}" if isinstance(v, str) else f"{k}={v:.3f}" for k, v in figures.items()))
