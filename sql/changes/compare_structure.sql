-- One row: trade_structure's measures for two years, or their means over two periods.
create or replace macro compare_structure(for_item, year_a, year_b) as table
with asked as materialized (
    from krafty_internal.asked_pair(for_item, year_a, year_b)
),

means as (
    select
        pair,
        list_avg(list(columns('_share$|_concentration$') order by year) filter (not is_later))
            as "from_\0",
        list_avg(list(columns('_share$|_concentration$') order by year) filter (is_later))
            as "to_\0"
    from krafty_internal.pair_years((from asked))
    join krafty_internal.yearly_structure using (item_code, year)
    group by pair
)

select item_code, item, from_year, to_year, means.* exclude (pair)
from means
join krafty_internal.pair_list((from asked)) using (pair)
join krafty_internal.catalogue using (item_code);
