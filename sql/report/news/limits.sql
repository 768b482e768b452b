-- One row: the thresholds, some of which findings use.
from krafty_internal.limits;
