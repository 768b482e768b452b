-- The comparisons that the items in $items need: each analysed year with the analysed year before,
-- and for shocks each year of trade with the one before. Mostly these are the same.
create or replace temp table successive as
with years as (
    select item_code, year, digest is not null as is_analysed
    from krafty_internal.settled_years
    left join krafty_internal.fit_years using (item_code, year)
    where item_code in (select unnest($items::integer[]))
),

steps as (
    select item_code, lag(year) over by_year as from_year, year as to_year, true as is_of_clusters
    from years
    where is_analysed
    window by_year as (partition by item_code order by year)
    union all
    select item_code, lag(year) over by_year, year, false
    from years
    window by_year as (partition by item_code order by year)
)

select
    row_number() over (order by item_code, to_year, from_year)::integer as comparison,
    item_code,
    from_year,
    to_year,
    [from_year] as from_years,
    [to_year] as to_years,
    null::integer[] as only_codes,
    bool_or(is_of_clusters) as is_of_clusters,
    bool_or(not is_of_clusters) as is_of_trade
from steps
where from_year is not null
group by item_code, from_year, to_year;
