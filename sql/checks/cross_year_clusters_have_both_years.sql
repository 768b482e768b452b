-- A cross-year analysis of a year that has no clusters.
select item_code, year
from (select item_code, unnest([from_year, to_year]) as year from krafty_internal.fit_cross_years)
anti join krafty_internal.fit_years using (item_code, year);
