"""How numbers, shares and names are written."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.warehouse.made_fits import rows


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("quantity(0.012345, 't')", "0.0123 t"),
        ("quantity(999499, 't')", "999,000 t"),
        ("quantity(999500, 'head')", "1 million head"),
        ("quantity(2.5e9, 'USD')", "$2.5 billion"),
        ("percent(0)", "0%"),
        ("percent(0.0004)", "under 0.1%"),
        ("percent(0.025)", "2.5%"),
        ("percent(0.996)", "over 99%"),
        ("movement(0, 5, 't')", "rose from nothing to 5 t"),
        ("movement(1001, 1002, 't')", "stayed at 1,000 t"),
        ("share_movement(0.32, 0.15)", "fell from 32% to 15%"),
        ("share_movement(0.321, 0.322)", "stayed at 32%"),
        ("growth(-0.072)", "fell by 7.2%"),
        ("growth(12.5)", "rose by 1,250%"),
        ("possessive('Netherlands')", "the Netherlands'"),
        ("sentence('the end')", "The end."),
        ("listed(['a'])", "a"),
        ("listed([1, 2, 3], conjunction := 'or')", "1, 2 or 3"),
    ],
)
def test_wording(built_world, call, words):
    assert rows(built_world, f"select krafty_internal.{call}") == [(words,)]


@given(st.floats(1e-6, 1e14))
def test_an_amount_reads_back_to_three_digits(built_world, amount):
    ((words,),) = built_world.execute(
        "select krafty_internal.quantity(?, 't')", [amount]
    ).fetchall()
    digits, scale = re.fullmatch(r"([\d,.]+) (\w*) ?t", words).groups()
    factor = {"": 1, "million": 1e6, "billion": 1e9, "trillion": 1e12}[scale]
    assert float(digits.replace(",", "")) * factor == pytest.approx(amount, rel=0.0051)
