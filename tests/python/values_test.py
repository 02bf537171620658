"""Values on their way to models and back."""

from collections import namedtuple
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
import tactus
from conftest import DEVICES, EXAMPLES
from tactus import Time

RECORD = {
    "flag": True,
    "pace": "Fast",
    "when": Time("1ns"),
    "name": "café",
    "grid": [[1, -2], [3, 2**31 - 1]],
    "point": {"x": 0.5, "y": -2.0},
}
PARCEL = {
    "data": b"a\0\xff",
    "limit": -7,
    "order": {"GoTo": {"x": 1.0, "y": 2.0}},
    "span": (-128, 2**64 - 1),
    "route": [{"x": 1.0, "y": 2.0}, {"x": 3.0, "y": 4.0}],
}
EMPTY_PARCEL = {"data": b"", "limit": None, "order": "Stop", "span": (0, 0), "route": []}


@pytest.fixture
def echo(sim):
    sim.add("Echo", "echo")
    return lambda port, value: sim.query(f"echo.{port}", value)


def test_every_kind_comes_back_as_it_went(echo):
    assert echo("record", RECORD) == RECORD
    assert echo("parcel", PARCEL) == PARCEL
    assert echo("parcel", EMPTY_PARCEL) == echo("parcel", {}) == EMPTY_PARCEL
    assert [echo("pace", pace) for pace in ("slow", 1, 7)] == ["Slow", "Fast", 7]
    assert echo("time", timedelta(minutes=1)) == Time("60s")


@dataclass
class Point:
    y: float
    x: float


@pytest.mark.parametrize(
    "point",
    [
        (1, 2),
        [1, "2"],
        np.array([1, 2]),
        Point(2, 1),
        pd.Series({"y": 2, "x": 1}),
        np.array([(2, 1)], dtype=[("y", "f8"), ("x", "f8")])[0],
        namedtuple("P", "y x")(2, 1),
        {"y": 2, "x": 1},
    ],
)
def test_a_struct_has_many_forms(echo, point):
    assert echo("record", {"point": point})["point"] == {"x": 1, "y": 2}


def test_numpy_s_values_are_values(echo):
    sent = {"flag": np.True_, "grid": np.eye(2, dtype=np.int8), "when": np.timedelta64(5, "ns")}
    back = echo("record", sent)
    assert (back["flag"], back["grid"], back["when"]) == (True, [[1, 0], [0, 1]], "5ns")


@pytest.mark.parametrize(
    ("port", "value", "words"),
    [
        ("record", {"flag": 2}, "flag: 2 is not True or False"),
        ("record", {"flg": True}, 'unknown member "flg"; did you mean flag'),
        ("record", {3: True}, "3 is not the name of a member"),
        ("record", {"pace": "Quick"}, "Slow"),
        ("record", {"when": 1.5}, "when: 1.5 is not a time"),
        ("record", {"name": "too long"}, "longer than 5 bytes"),
        ("record", {"name": 4}, "4 is not a str"),
        ("record", {"grid": [[1, 2]]}, "has 2 parts, not 1"),
        ("record", {"grid": [[1, 2], [3, 2**31]]}, r"grid: \[1\]: \[1\]: .*2147483647"),
        ("record", {"grid": [[1, 2], [3, 1.5]]}, "1.5 is not an integer"),
        ("record", {"point": {"x": 1e39}}, "does not fit in a float"),
        ("record", {"point": {"x": None}}, "None is not a number"),
        ("record", None, "None is not a dict or a sequence"),
        ("parcel", {"span": (0, -1)}, "18446744073709551615"),
        ("parcel", {"span": (-(2**70), 0)}, "-128"),
        ("parcel", {"data": 3}, "3 is not bytes"),
        ("parcel", {"order": "GoTo"}, "that variant has data"),
        ("parcel", {"order": {"Stop": 1}}, "carries no value"),
        ("parcel", {"order": {}}, "one variant"),
        ("parcel", {"data": b"x", "route": [(1, 2), 3]}, r"route: \[1\]"),
    ],
)
def test_a_bad_value_is_named(echo, port, value, words):
    with pytest.raises(tactus.Error, match=words):
        echo(port, value)
    assert echo("pace", 0) == "Slow"


def test_bytes_fill_the_start_of_a_can_frame(sim):
    sim.load(DEVICES.with_name("libbuses.so"))
    sim.add("tac_can_bus", "can", nodes=2)
    frames = sim.watch("can.frames")
    sim.process("can.send[0]", {"id": 5, "size": 2, "data": b"ab"})
    assert bytes(frames.wait()["data"]) == b"ab".ljust(64, b"\0")
    with pytest.raises(tactus.WrongTypeError, match="has 64 parts, not 65"):
        sim.process("can.send[0]", {"data": bytes(65)})


def watched(sim, port, values):
    sim.add("Echo", "echo")
    watch = sim.watch(f"echo.{port}")
    for second, value in enumerate(values):
        sim.schedule(f"echo.{port}", value, at=f"{second}s")
    sim.run()
    return watch


def test_a_watch_is_a_sequence_and_an_array(sim):
    sim.add("Amplifier", "a")
    out, place = sim.watch("a.out"), sim.watch("a.place")
    assert [len(column) for column in out.to_numpy()] == [0, 0]
    assert list(place.to_pandas()) == ["x", "y"]
    sim.schedule("a.in", 1.5, every="1ns")
    sim.run_until("3ns")
    assert list(out) == [("1ns", 3), ("2ns", 3), ("3ns", 3)]
    assert (len(out), out[-1], out.values()) == (3, ("3ns", 3), [3, 3, 3])
    assert out[-2:] == [("2ns", 3), ("3ns", 3)]
    times, values = out.to_numpy()
    assert (times == np.arange(1, 4).astype("m8[ns]")).all()
    assert values.tolist() == [3, 3, 3]
    assert place.to_numpy()[1]["x"].dtype == np.float32
    out.clear()
    assert len(out) == 0
    assert values.sum() == 9


def test_a_table_has_a_column_for_each_field(sim):
    table = watched(sim, "record", [RECORD, {}]).to_pandas()
    assert table.index.tolist() == [pd.Timedelta(0), pd.Timedelta("1s")]
    assert table["grid[1][1]"].tolist() == [2**31 - 1, 0]
    assert table["point.y"].tolist() == [-2, 0]
    assert table["name"].tolist() == ["café", ""]
    assert table["when"].iloc[0] == pd.Timedelta("1ns")


def test_a_table_names_the_values_of_an_enum(sim):
    table = watched(sim, "pace", ["Fast", "Slow", 9]).to_pandas()
    assert table["echo.pace"].tolist() == ["Fast", "Slow", "9"]


def test_a_table_of_times_is_exact(sim):
    assert watched(sim, "time", ["1ns"]).to_pandas().iloc[0, 0] == pd.Timedelta("1ns")


def test_a_table_leaves_out_what_a_value_lacks(sim):
    table = watched(sim, "parcel", [PARCEL, EMPTY_PARCEL]).to_pandas()
    assert table["route[1].y"].isna().tolist() == [False, True]
    assert table["data"].tolist() == [b"a\0\xff", b""]


def test_a_table_keeps_integers_exact_where_some_are_absent(sim):
    table = watched(sim, "parcel", [PARCEL, EMPTY_PARCEL]).to_pandas()
    assert table["limit"].dtype == "Int64"
    assert table["limit"].tolist() == [-7, pd.NA]


def test_a_table_of_a_void_port_has_the_times(sim):
    assert watched(sim, "pulse", [None, None]).to_pandas().shape == (2, 0)


def test_a_number_for_a_distribution_is_told_what_to_write(sim):
    sim.load(EXAMPLES / "libcall_centre.so")
    with pytest.raises(TypeError, match='240 is not a distribution, such as "90s"'):
        sim.add_bench("Centre", talk=240)
