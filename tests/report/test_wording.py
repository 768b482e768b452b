import pytest
from hypothesis import given
from hypothesis import strategies as st

from krafty_lib.report.findings import wording
from krafty_lib.words import listed


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (0, "t", "0 t"),
        (0.004, "t", "0.004 t"),
        (100, "head", "100 head"),
        (531_449, "t", "531,000 t"),
        (999_700, "t", "1 million t"),
        (2.5e9, "USD", "$2.5 billion"),
    ],
)
def test_amounts(value, unit, text):
    assert wording.amount(value, unit) == text


@given(st.floats(1e-6, 1e15))
def test_an_amount_reads_back_to_three_digits(value):
    number, *words = wording.amount(value, "t").replace(",", "").split()
    scale = {"million": 1e6, "billion": 1e9, "trillion": 1e12}.get(words[0], 1)
    assert float(number) * scale == pytest.approx(value, rel=0.0051)


def test_only_nothing_is_0_percent_and_only_all_is_100():
    shares = [0, 0.0001, 0.025, 0.0996, 0.52, 0.997, 1]
    assert " ".join(map(wording.percent, shares)) == "0% <0.1% 2.5% 10% 52% >99% 100%"


@pytest.mark.parametrize(
    ("before", "after", "text"),
    [
        (0, 0, "stayed the same"),
        (0, 5, "rose from nothing"),
        (5, 0, "fell to nothing"),
        (10, 3, "fell by 70%"),
        (10, 19.97, "rose by 100%"),
        (10, 38, "rose 3.8-fold"),
    ],
)
def test_movements(before, after, text):
    assert wording.movement(before, after) == text


def test_a_list_never_ends_in_one_other():
    assert [listed("abcd"[:n], most=2) for n in range(5)] == [
        *("", "a", "a and b", "a, b and c", "a, b and 2 others")
    ]
