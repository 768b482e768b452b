-- One row per country.
select
    country_code,
    country,
    short_name as name,
    iso3,
    m49,
    coalesce(successor_codes, []) as successor_codes
from krafty_internal.areas;
