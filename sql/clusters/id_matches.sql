-- The matches by which the item's arriving years, in `arriving_countries`, can inherit ids: with
-- the years next to them, and (as a pair of equal years) with the fit that they replace.
-- An arriving cluster's id is a negative stand-in.
with published as materialized (
    select year, country_code, cluster_id
    from krafty_internal.fit_countries
    where item_code = $item_code
),

arriving as materialized (
    select year, country_code, cluster_id from arriving_countries
),

latest as materialized (
    select * from arriving
    union all
    select * from published anti join arriving using (year)
),

neighbours as (
    select year as from_year, lead(year) over (order by year) as to_year
    from (select distinct year from latest)
),

paired as (
    select
        from_year,
        to_year,
        earlier.country_code,
        earlier.cluster_id as from_cluster_id,
        later.cluster_id as to_cluster_id
    from neighbours
    join latest as earlier on earlier.year = from_year
    join latest as later on later.year = to_year and later.country_code = earlier.country_code

    union all
    select year, year, country_code, published.cluster_id, arriving.cluster_id
    from published
    join arriving using (year, country_code)
)

select from_year, to_year, from_cluster_id, to_cluster_id
from krafty_internal.match_clusters('paired')
where is_match
order by all;
