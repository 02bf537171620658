"""The speed that Tactus is held to on the workloads that it races against the peers."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import geometric_mean

from .heat import Heat
from .report import Target, ratio
from .runs import Entry, Race, has_figures
from .workloads import LARGE_MODELS, WORKLOADS

CHEAP_HANDLERS = (
    "pingpong",
    "chain",
    "pinball",
    "funnel",
    "broadcast",
    "query",
    "phold",
    "phold-dense",
    "phold-large",
    "phold-link",
)
OVER_NEXOSIM = dict.fromkeys((*CHEAP_HANDLERS, "mm1"), 12) | {"heavy": 1}
OVER_NEXOSIM_IN_THE_MEAN = 35
# Thread for thread. On funnel, SystemC only fills a vector.
OVER_OTHERS = dict.fromkeys((*CHEAP_HANDLERS, "hold", "hold-large", "mm1"), 2) | {"funnel": 1}
OVER_BASELINE_ON_ONE_THREAD = {"query": 1.5}
NO_SLOWER = 1.05  # Two runs of one program differ by nearly this.
LATENCY_SLOWDOWN = 1.15
FLOOR_SLOWDOWN_IN_THE_MEAN = 1.25
BUILD_NS_A_MODEL = 400
PEAK_BYTES_A_MODEL = 700


def _against_peers(heat: Heat) -> Iterator[Target]:
    name = heat.workload.name
    if name in OVER_NEXOSIM:
        speedup = heat.over(heat.nexosim)
        yield Target(
            heat.label, "times as fast as NeXosim", speedup, "at least", OVER_NEXOSIM[name]
        )
    if name in OVER_OTHERS:
        measure = "on one thread, times as fast as the fastest other peer"
        speedup = ratio(heat.fastest_other, heat.one_thread.best())
        yield Target(heat.label, measure, speedup, "at least", OVER_OTHERS[name])


def _against_ourselves(race: Race, heat: Heat) -> Iterator[Target]:
    name, ours, on_one = heat.workload.name, heat.default.best(), heat.one_thread.best()
    measure = "time on default threads over one"
    yield Target(heat.label, measure, ratio(ours, on_one), "at most", NO_SLOWER)
    if not race.baseline:
        return
    slowdown = ratio(ours, heat.baseline.best())
    yield Target(heat.label, "time over the baseline's", slowdown, "at most", NO_SLOWER)
    if name in OVER_BASELINE_ON_ONE_THREAD:
        measure = "on one thread, times as fast as the baseline"
        gain = _times_as_fast(race, [race.bench(), name], [race.baseline, name])
        yield Target(name, measure, gain, "at least", OVER_BASELINE_ON_ONE_THREAD[name])


def _times_as_fast(race: Race, *commands: Sequence[str | Path]) -> float:
    """The first command against the second, each on one thread."""
    entries = [Entry([*words, "--threads", "1"], has_figures("ns_per_op")) for words in commands]
    race.interleave(entries)
    return ratio(entries[1].best(), entries[0].best())


def of_each(race: Race, heats: Sequence[Heat]) -> list[Target]:
    return [t for heat in heats for t in (*_against_peers(heat), *_against_ourselves(race, heat))]


def _in_the_mean(race: Race, heats: Sequence[Heat]) -> Iterator[Target]:
    """A mean is a target only when all of its workloads were raced."""
    over_nexosim = [h.over(h.nexosim) for h in heats if h.workload.name in CHEAP_HANDLERS]
    if len(over_nexosim) == len(CHEAP_HANDLERS):
        measure = "times as fast as NeXosim, in geometric mean"
        mean = geometric_mean(over_nexosim)
        yield Target("cheap handlers", measure, mean, "at least", OVER_NEXOSIM_IN_THE_MEAN)
    if race.floor and len(heats) == len(WORKLOADS):
        slowdowns = [ratio(h.one_thread.best(), h.floor.best()) for h in heats if h.floor.results]
        measure = "time on one thread over the floor, in geometric mean"
        mean = geometric_mean(slowdowns or [math.nan])
        yield Target("all on the floor", measure, mean, "at most", FLOOR_SLOWDOWN_IN_THE_MEAN)


def _at_scale(race: Race, heat: Heat) -> Iterator[Target]:
    name, ours = heat.workload.name, heat.default
    if name == "phold-large":
        build_ns, peak = ours.best("build_ns_per_model"), ours.best("peak_rss_bytes")
        yield Target(name, "ns to build a model", build_ns, "under", BUILD_NS_A_MODEL)
        yield Target(name, "peak bytes a model", peak / LARGE_MODELS, "under", PEAK_BYTES_A_MODEL)
    if name == "phold-link":
        slowdown = _times_as_fast(race, [race.bench(), name, "L=0"], [race.bench(), name])
        measure = "time on one thread, with latency over without"
        yield Target(name, measure, slowdown, "at most", LATENCY_SLOWDOWN)


def of_the_whole(race: Race, heats: Sequence[Heat]) -> list[Target]:
    """Those whose figures are in no other table."""
    return [*_in_the_mean(race, heats), *(t for heat in heats for t in _at_scale(race, heat))]
