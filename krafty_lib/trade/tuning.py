"""The tuned constants of the default recipe. Sizes are shares of the year's world trade.

benchmarks/clusters scores them. Changing one needs a higher METHOD_VERSION.
"""

# A tiny trader's partners change with each shipment, so it keeps this much of its past each year.
MEMORY = 0.8
# At this size it keeps half as much, and at ten times the size next to nothing.
MEMORY_SIZE = 0.0014
# The scree keeps this much each year, so that K follows a trend and not one year's noise.
SCREE_MEMORY = 0.85

# Suppliers' shares are raised to this power, so that a second and third supplier count too.
SUPPLIER_POWER = 0.36
# Large sellers all sell a little to everyone, so only their main customers tell them apart.
CUSTOMER_POWER = 0.65
# A country is half a seller when its exports are this much more than its imports.
SELLER_SIZE = 0.0018
# Imports count against that only up to here: a large exporter is a seller whatever it buys.
IMPORT_CAP = 0.007
# What two sellers have in common, whoever their customers are.
SELLER_LIKENESS = 0.4
# The least that a country's lesser side counts. Its small sales tell who its neighbours are.
LESSER_SIDE = 0.3

# Countries weigh their trade to this power: a giant counts as a dozen islands, not as 100,000.
WEIGHT_POWER = 0.22
# The cost of leaving last year's cluster, in squared distance.
LOYALTY = 0.16
# That cost falls with this power of the country's likeness to itself a year before.
STEADINESS_POWER = 3
# The clusters are the consensus of this many perturbed runs. More are steadier, and slower.
N_RUNS = 24
