-- One row per country, between any two years of an item.
select *
from compare_years($item, $from_year, $to_year)
order by amount_redirected desc, country_code;
