-- A pair of successive analysed years whose changes are missing or don't count each year's
-- countries once, or changes between any other two years.
with sizes as (
    select item_code, year, count(*) as n_countries
    from krafty_internal.fit_countries
    group by all
),

expected as (
    select
        item_code,
        year as from_year,
        lead(year) over by_year as to_year,
        [n_countries, lead(n_countries) over by_year] as n_assigned
    from sizes
    window by_year as (partition by item_code order by year)
    qualify to_year is not null
),

compared as (
    select
        item_code,
        from_year,
        to_year,
        [count(from_cluster_id), count(to_cluster_id)] as n_compared
    from krafty_internal.successive_country_changes
    group by all
)

select item_code, from_year, to_year, n_assigned, n_compared
from expected
full join compared using (item_code, from_year, to_year)
where n_assigned is distinct from n_compared;
