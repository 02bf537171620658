"""Checks the benchmark program: checksums.py BENCH small|defaults|shapes|arguments"""

import subprocess
import sys

# Plain and ordered, at the default parameters. Any correct simulator gives these.
DEFAULTS = {
    "pingpong": ("4fe51f214d4832b1", "b2d625f58d00b407"),
    "chain": ("32675cb4275880cd", "602640808721a700"),
    "pinball": ("8b516ff4c17a1df6", "20b8ff8708b9e88e"),
    "funnel": ("42ed725794fc6f74", "aa1c90aa562df7de"),
    "broadcast": ("b2b864aa47c8db36", "587d16780f2771b1"),
    "query": ("4d0957d1a0f99a28", "c9fc55b6edbbd1e2"),
    "phold": ("88e4320fc7cb8b3c", "310af9e9499588db"),
    "phold-dense": ("88f8cf7ede9c8a8c", "334bdd77a7b9441f"),
    "phold-large": ("dfd8b8c3bb6c4a6c", "4efeb631a1bc054f"),
    "phold-work": ("71f44d9e1e57fcd1", "3bd2bf97d61124f2"),
    "phold-link": ("56db06460040d000", "d667e6a8e503d42f"),
    "heavy": ("8975bb4776a88b3a", "f63fc7864d16d26f"),
    "hold": ("0058d6c42378e07a", "0fb16ffe63a3c2f8"),
    "hold-large": ("000031bec17d01ac", "85183a71dfc11e78"),
}

OF_TASKS = {
    "sleepers": "bbf763086b22b8e2",
    "sleepers-flat": "bbf763086b22b8e2",
    "sleepers-large": "b45106e19096de6e",
    "handoff": "021978de6380c974",
}

OF_COMPUTED_VALUES = {
    "crunch": "ec3c59a8fe2e3b92",
    "crunch W=200": "43305a4fbd958e3f",
    "crunch-plain W=200": "43305a4fbd958e3f",
}

SMALL = [
    "pingpong M=1000",
    "chain N=40 T=30",
    "pinball G=5 V=17 H=30",
    "funnel G=5 B=20 T=5",
    "broadcast N=100 T=20",
    "query N=16 T=20",
    "phold N=64 E=4 H=10",
    "phold-dense N=64 E=8 H=20",
    "phold-work N=64 E=4 H=10 W=20",
    "phold-link N=256 E=4 H=10",
    "crunch N=64 E=32 H=5 W=50",
    "heavy N=16 T=10 W=500",
    "noc K=4 T=300",
    "noc-light K=3 T=1000",
    "adder T=20",
    "rates N=12 T=1",
    "bus T=50",
    "sleepers N=64 M=20",
    "sleepers-flat N=64 M=20",
]

SHARING = ["--threads 2", *(f"--threads {count} --always-share" for count in (2, 3, 8))]

BAD_ARGUMENTS = {
    "pongping": "no workload 'pongping'",
    "pingpong X=1": "'X=1' sets no parameter of pingpong",
    "pingpong M": "'M' sets no parameter",
    "pingpong M=0": "M= needs a whole number",
    "pingpong M=ten": "not 'ten'",
    "pingpong M=99999999999999999999": "needs a whole number",
    "pingpong --threads 0": "from 1 to 256",
    "pingpong --threads 257": "from 1 to 256",
    "pingpong --threads": "threads",
    "pingpong --faster": "faster",
}


def run(bench, arguments):
    return subprocess.run([bench, *arguments.split()], capture_output=True, text=True, check=False)


def checksum(bench, arguments):
    result = run(bench, arguments)
    if result.returncode:
        sys.exit(f"{arguments}: exit status {result.returncode}\n{result.stderr}")
    return dict(pair.split("=") for pair in result.stdout.splitlines()[-1].split())["checksum"]


def differences(bench, expected_by_arguments):
    for arguments, expected in expected_by_arguments.items():
        if (found := checksum(bench, arguments)) != expected:
            yield f"{arguments}: {found}, not {expected}"


def defaults(bench):
    for name, (plain, ordered) in DEFAULTS.items():
        yield from differences(bench, {name: plain, f"{name} --ordered": ordered})
    yield from differences(bench, OF_TASKS | OF_COMPUTED_VALUES)


def small(bench):
    for workload in SMALL:
        alone = checksum(bench, f"{workload} --ordered --threads 1")
        yield from differences(bench, {f"{workload} --ordered {how}": alone for how in SHARING})


def mix(x):
    x = (x + 0x9E3779B97F4A7C15) % 2**64
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return x ^ x >> 31


def checksum_of(tallies):
    return f"{sum((2 * i + 1) * tally for i, tally in enumerate(tallies)) % 2**64:016x}"


def shapes(bench):
    """What each model tallies is worked out here, with no simulation."""
    second = 10**9
    ticks = range(1, 11)
    tallies = {
        "payload-1 N=3 H=10": [sum(range(1, 21))] * 3,
        "payload-256 N=3 H=10": [sum(ticks) + sum(range(10))] * 3,
        "payload-4k N=3 H=10": [sum(ticks) + sum(range(10))] * 3,
        "bytes-fanout N=3 T=10 S=7": [70] * 3,
        "map-filter N=2 T=10": [sum(t // 2 for t in ticks if t % 2 == i) for i in range(2)],
        "timers N=3 T=10": [sum(ticks) + 3610 * second] * 3,
        "one-costly N=2 T=10 W=1": [sum(ticks), sum(map(mix, ticks))],
        "changing-cost N=1 T=10 W=1 P=6": [sum(t if t < 6 else mix(t) for t in ticks)],
        "uneven-islands N=2 A=2 T=10 C=1 W=1": [
            sum(map(mix, ticks)),
            sum(map(mix, map(mix, ticks))),
        ],
        "mostly-idle N=4 A=2 T=10": [sum(map(mix, ticks)), 0] * 2,
        "stepping N=3 A=3 T=10": [sum(map(mix, ticks))] * 3,
        "tiny-sims M=5": [5 * 4 * sum(map(mix, ticks))],
        "inject M=10": [sum(map(mix, range(10)))],
    }
    if "checkpoint" in run(bench, "--help").stdout:
        tallies["checkpoint N=3"] = [mix(second + mix(i) % (second // 2)) for i in (2, 0, 1)]
    return differences(bench, {words: checksum_of(each) for words, each in tallies.items()})


def bad_arguments(bench):
    for arguments, words in BAD_ARGUMENTS.items():
        result = run(bench, arguments)
        if result.returncode != 2 or words not in result.stderr:
            yield f"{arguments}: exit status {result.returncode}, and {result.stderr!r}"


def main(bench, check):
    checks = {"small": small, "defaults": defaults, "shapes": shapes, "arguments": bad_arguments}
    return "\n".join(checks[check](bench)) or 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
