-- One row per country, those that redirected most trade first.
select short_name, change, verdict, trade_change, is_large, amount_redirected
from compare_years($item, $earlier, $later)
order by amount_redirected desc, country_code;
