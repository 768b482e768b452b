import doctest
import inspect
import sys
from importlib import import_module

import pytest

import krafty_lib

PUBLIC = [getattr(krafty_lib, name) for name in krafty_lib.__all__]


@pytest.mark.parametrize(
    ("modules", "heavy"),
    [
        (["krafty_lib"], {"numpy", "sklearn"}),
        (["krafty_lib.trade.fit"], {"sklearn", "pandas"}),
        ([each.__module__ for each in PUBLIC], {"prefect", "duckdb", "matplotlib"}),
    ],
    ids=["the package", "the default recipe", "the public names"],
)
def test_a_fresh_import_needs_no_heavy_library(modules, heavy):
    loaded = dict(sys.modules)
    try:
        for name in [*loaded, *heavy]:
            if name.partition(".")[0] == "krafty_lib":
                del sys.modules[name]
            elif name.partition(".")[0] in heavy:
                sys.modules[name] = None  # so that importing it raises
        assert all(import_module(name) is not loaded.get(name) for name in modules)
    finally:
        for name in sys.modules.keys() - loaded.keys():
            if name.partition(".")[0] in {"krafty_lib", *heavy}:
                del sys.modules[name]
        sys.modules.update(loaded)


def test_an_unknown_name_is_an_attribute_error():
    assert "Krafty" in dir(krafty_lib)
    assert not hasattr(krafty_lib, "Crafty")


@pytest.mark.parametrize("public", PUBLIC, ids=krafty_lib.__all__)
def test_every_public_name_and_method_has_a_docstring_whose_examples_run(public):
    assert public.__doc__
    assert not public.__doc__.startswith(f"{public.__name__}(")  # a dataclass makes that one up
    for name, method in inspect.getmembers(public, inspect.isfunction):
        assert name.startswith("_") or method.__doc__, name
    for examples in doctest.DocTestFinder().find(public):
        assert not doctest.DocTestRunner().run(examples).failed
