-- One row per country between two periods, the most redirected first.
from compare_years($item, $earlier, $later) order by amount_redirected desc, country_code;
