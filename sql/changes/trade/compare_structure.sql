-- One row: trade_structure's measures for two years, or their means over two periods.
create or replace macro compare_structure(for_item, year_a, year_b) as table
with asked as materialized (
    from krafty_internal.asked_comparison(for_item, year_a, year_b)
),

means as (
    select
        comparison,
        list_avg(list(columns('_share$|_concentration$') order by year) filter (not is_later))
            as "from_\0",
        list_avg(list(columns('_share$|_concentration$') order by year) filter (is_later))
            as "to_\0"
    from krafty_internal.compared_years('asked')
    join krafty_internal.yearly_structure using (item_code, year)
    group by comparison
)

select item_code, item, from_year, to_year, means.* exclude (comparison)
from means
join asked using (comparison)
join krafty_internal.catalogue using (item_code);
