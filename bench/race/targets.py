"""The speed that Tactus is held to on the workloads timed per op."""

import math
from collections.abc import Iterator, Sequence
from statistics import geometric_mean

from .heat import Heat
from .report import Target, ratio
from .workloads import LARGE_MODELS, NEXOSIM, WORKLOADS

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
OVER_NEXOSIM = dict.fromkeys((*CHEAP_HANDLERS, "mm1"), 10)
OVER_NEXOSIM_IN_THE_MEAN = 25
# On funnel, SystemC only fills a vector.
OVER_OTHERS = dict.fromkeys((*CHEAP_HANDLERS, "hold", "hold-large", "mm1"), 2) | {"funnel": 1}
TWO_THREAD_GAIN = dict.fromkeys(("pinball", "funnel", "query", "phold-link", "phold-work"), 1.7) | {
    "heavy": 1.9
}
THREADS_SLOWDOWN = 1.05
FLOOR_SLOWDOWN_IN_THE_MEAN = 1.25
BUILD_NS_A_MODEL = 400
PEAK_BYTES_A_MODEL = 700


def _against_peers(heat: Heat) -> Iterator[Target]:
    name = heat.workload.name
    over_nexosim = (heat.label, "times as fast as NeXosim", ratio(heat.nexosim, heat.ours))
    if name in OVER_NEXOSIM:
        yield Target(*over_nexosim, "at least", OVER_NEXOSIM[name])
    if name == "heavy":
        yield Target(*over_nexosim, "over", 1)
    if name in OVER_OTHERS:
        measure = "times as fast as the fastest other peer"
        speedup = ratio(heat.fastest_other, heat.ours)
        yield Target(heat.label, measure, speedup, "at least", OVER_OTHERS[name])


def _on_threads(heat: Heat) -> Iterator[Target]:
    name = heat.workload.name
    if name in TWO_THREAD_GAIN:
        measure = "two threads, times as fast as one"
        yield Target(name, measure, heat.gain_from_two_threads, "at least", TWO_THREAD_GAIN[name])
    figures = [heat.default.best(), *(e.best() for n, e in heat.by_threads.items() if n > 1)]
    slowest = math.nan if any(map(math.isnan, figures)) else max(figures)
    slowdown = ratio(slowest, heat.by_threads[1].best())
    yield Target(name, "time on more threads over one", slowdown, "at most", THREADS_SLOWDOWN)


def _at_scale(heat: Heat) -> Iterator[Target]:
    name, ours = heat.workload.name, heat.default
    if name == "phold-large":
        speedup = ratio(heat.floor_figure, ours.best())
        build_ns, peak = ours.best("build_ns_per_model"), ours.best("peak_rss_bytes")
        yield Target(name, "times as fast as the floor", speedup, "over", 1)
        yield Target(name, "ns to build a model", build_ns, "under", BUILD_NS_A_MODEL)
        yield Target(name, "peak bytes a model", peak / LARGE_MODELS, "under", PEAK_BYTES_A_MODEL)


def _in_the_mean(heats: Sequence[Heat]) -> Iterator[Target]:
    """A mean is a target only when all of its workloads were raced."""
    over_nexosim = [h.speedups()[NEXOSIM] for h in heats if h.workload.name in CHEAP_HANDLERS]
    if len(over_nexosim) == len(CHEAP_HANDLERS):
        measure = "times as fast as NeXosim, geometric mean"
        mean = geometric_mean(over_nexosim)
        yield Target("cheap handlers", measure, mean, "at least", OVER_NEXOSIM_IN_THE_MEAN)
    if len(heats) == len(WORKLOADS):
        on_floor = [heat for heat in heats if not math.isnan(heat.floor_figure)]
        slowdowns = [ratio(heat.by_threads[1].best(), heat.floor_figure) for heat in on_floor]
        measure = "time on one thread over the floor, geometric mean"
        mean = geometric_mean(slowdowns or [math.nan])
        yield Target(
            "all that the floor runs", measure, mean, "at most", FLOOR_SLOWDOWN_IN_THE_MEAN
        )


def judge(heats: Sequence[Heat]) -> list[Target]:
    rules = (_against_peers, _on_threads, _at_scale)
    return [*(t for heat in heats for rule in rules for t in rule(heat)), *_in_the_mean(heats)]
