-- One row per country: country_changes' columns, judged between any two years or periods.
create or replace macro compare_years(for_item, year_a, year_b) as table
with asked as materialized (
    from krafty_internal.asked_comparison(for_item, year_a, year_b)
),

asked_changes as materialized (
    from krafty_internal.side_changes('asked')
)

select
    item_code, item, from_year, to_year, country_code, iso3, country, region,
    from_cluster_id, from_cluster_name, to_cluster_id, to_cluster_name,
    change, verdict, cause, reason, trade_change,
    partner_shift, amount_redirected, unit, unobserved_share, is_lasting,
    world_share, world_share >= large_share as is_large, short_name,
    side, partner_code, amount_changed
from krafty_internal.judge_countries('asked', 'asked_changes')
cross join krafty_internal.limits
join krafty_internal.item_measures using (item_code)
join krafty_internal.areas using (country_code)
left join krafty_internal.earlier_clusters using (item_code, from_year, from_cluster_id)
left join krafty_internal.later_clusters using (item_code, to_year, to_cluster_id)
order by verdict nulls last, amount_changed desc nulls last, amount_redirected desc, country_code;
