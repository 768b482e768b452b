-- One row per country or merged trader, with every name that the search knows it by.
select
    country_code as code,
    coalesce(short_name, country) as name,
    krafty_internal.with_article(name) as in_sentence,
    iso3,
    coalesce(m49, iso3) as m49,  -- Kosovo has none, and the map knows it as XKX
    coalesce(successor_codes, []) as successors,
    last_year,
    list_sort(list_distinct(coalesce(spellings, []) || [country])) as other_names
from krafty_internal.areas
order by country_code;
