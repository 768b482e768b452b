from krafty_lib.method.core.scree import elbows

__all__ = ["elbows"]
