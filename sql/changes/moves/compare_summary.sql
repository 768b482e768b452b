-- One row: year_changes' columns for any two years or periods.
create or replace macro compare_summary(for_item, year_a, year_b) as table
with asked as materialized (
    from krafty_internal.asked_comparison(for_item, year_a, year_b)
),

asked_changes as materialized (
    from krafty_internal.side_changes('asked')
)

select
    item_code, item, from_year, to_year,
    unnest(krafty_internal.summary(
        from_cluster_id, to_cluster_id, change, verdict, amount_redirected, compared, seen, unseen
    ))
from krafty_internal.judge_countries('asked', 'asked_changes')
join krafty_internal.catalogue using (item_code)
group by item_code, item, from_year, to_year;
