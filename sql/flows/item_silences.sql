-- One row per item, year, country and side that is silent on this item alone. A trader that is
-- large in the year before or after, with many partners, and then has no figure at all has more
-- likely withheld or recoded the item than stopped trading: even export bans leave some rows.
create or replace view krafty_internal.item_silences as
with reported as (
    select
        item_code,
        year,
        coalesce(exporter_code, importer_code) as country_code,
        case when exporter_code is null then 'import' else 'export' end as side,
        case when exporter_code is null then count(importer_amount) else count(exporter_amount) end
            as n_partners,
        sum(amount::decimal(38, 9)) as amount
    from krafty_internal.routes
    group by item_code, year, grouping sets (exporter_code, importer_code)
),

sized as (
    select
        *,
        n_partners >= 10 and 50 * amount >= sum(amount) over (partition by item_code, year, side)
            as is_large
    from reported
),

neighbours as (
    select year, unnest([lag(year) over by_year, year, lead(year) over by_year]) as near_year
    from krafty_internal.source_years
    window by_year as (order by year)
)

select item_code, near_year as year, country_code, side
from sized
join neighbours using (year)
where near_year is not null and n_partners > 0
group by all
having bool_or(is_large) and not bool_or(near_year = sized.year);
