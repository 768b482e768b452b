-- One row: how concentrated and how regional the trade is, at each end.
from compare_structure($item, $earlier, $later);
