import pickle
from datetime import timedelta
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from tactus import BadValueError, Time, WrongTypeError


@pytest.mark.parametrize(
    "form",
    [
        "1.5s",
        " 1500 MS ",
        timedelta(seconds=1.5),
        pd.Timedelta("1.5s"),
        np.timedelta64(1500, "ms"),
        np.timedelta64(150, "10ms"),
        Time(seconds=1.5),
        Time(seconds=Fraction(3, 2)),
        Time("1s", seconds=np.float64(0.5)),
    ],
)
def test_every_form_is_the_same_time(form):
    assert Time(form).ticks == Time("1.5s").ticks
    assert Time("1.5s") == form


def test_nothing_is_rounded_on_the_way():
    long = Time("100000d") + "1ns"
    assert str(long) == "8640000000.000000001 s"
    assert Time(str(long)) == long == Time(pd.Timedelta(days=100000, nanoseconds=1))
    assert Time(seconds=0.1) * 3 == "300ms"
    assert Time(np.timedelta64(2, "D")) == "48h"
    assert pickle.loads(pickle.dumps(long)) == long


def test_arithmetic():
    second = Time("1s")
    assert (second - "1ms", "3s" - second, second / 4, second / "250ms") == (
        "999ms",
        "2s",
        "250ms",
        4,
    )
    assert sum([second, second]) == 2 * second > second >= timedelta(seconds=1) > Time()
    assert second.to_timedelta() == timedelta(seconds=second.seconds)
    assert {second: "found"}[timedelta(seconds=1)] == "found"
    assert second not in (1, "one", None)


def test_what_is_no_time_is_refused():
    with pytest.raises(WrongTypeError, match=r'write "2s", or Time\(seconds=2\)'):
        Time(2)
    for bad in (
        "2",
        "soon",
        timedelta(days=10**6),
        np.timedelta64("NaT", "s"),
        np.timedelta64(1, "Y"),
    ):
        with pytest.raises(BadValueError):
            Time(bad)
