-- One row: the world's yearly trade in two years or periods, as recorded and like for like.
create or replace macro compare_totals(for_item, year_a, year_b) as table
with asked as materialized (
    from krafty_internal.asked_comparison(for_item, year_a, year_b)
),

summed as (
    select
        comparison,
        krafty_internal.exact_sum(columns('^(from|to)_(amount|carried|comparable)$|^unobserved$'))
    from krafty_internal.route_changes('asked')
    group by comparison
)

select
    item_code,
    item,
    from_year,
    to_year,
    unit,
    from_amount,
    to_amount,
    to_amount / nullif(from_amount, 0) - 1 as growth,
    from_carried as from_carried_amount,
    to_carried as to_carried_amount,
    from_comparable as from_comparable_amount,
    to_comparable as to_comparable_amount,
    to_comparable / nullif(from_comparable, 0) - 1 as comparable_growth,
    unobserved / (unobserved + greatest(from_comparable, to_comparable, 0)) as unobserved_share
from summed
join asked using (comparison)
join krafty_internal.item_measures using (item_code);
