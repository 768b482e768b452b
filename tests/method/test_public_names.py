import doctest
import inspect
import subprocess
import sys

import pytest

import krafty_lib


def test_importing_the_package_loads_nothing_heavy_and_the_method_no_pipeline():
    script = """
import sys, krafty_lib
assert not {"numpy", "sklearn"} & set(sys.modules)
from krafty_lib import *
assert not {"prefect", "duckdb", "matplotlib"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_an_unknown_name_is_an_attribute_error():
    assert "Krafty" in dir(krafty_lib)
    assert not hasattr(krafty_lib, "Crafty")


@pytest.mark.parametrize("name", krafty_lib.__all__)
def test_every_public_name_has_a_docstring_whose_examples_run(name):
    public = getattr(krafty_lib, name)
    assert public.__doc__
    assert not doctest.testmod(inspect.getmodule(public)).failed
