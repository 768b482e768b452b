-- One row per comparison and country, from `changes`, which are side_changes' rows: its totals over
-- both sides, and the rest from the side that changed most.
--
-- A change is material if it is a large part of the country's own trade and of some weight in the
-- world's, even supposing that all of the trade out of sight went the other way.
create or replace macro krafty_internal.weigh_changes(changes) as table
with countries as (
    select
        comparison,
        country_code,
        -- Two terms at most, so their order doesn't matter.
        sum(amount_redirected) as redirected,
        sum(smaller_total) as compared,
        sum(larger_total) as seen,
        sum(unobserved) as unseen,
        max((larger_total + unobserved) / world) as world_share,
        arg_max(side, (amount_changed - unobserved, larger_total, side)) as side,
        arg_max(silence, (unobserved, side)) as main_silence
    from query_table(changes)
    where not has_state_changed
    group by all
)

select
    weighed.*,
    countries.* exclude (comparison, country_code, side),
    amount_changed - unobserved as sure_change,
    sure_change >= own_share * (seen + unseen) and seen > 0 as is_large_for_it,
    is_large_for_it and sure_change >= material_share * world as is_notable,
    is_notable and sure_change >= least(
        coalesce(material_usd / price, 0), decisive_share * world
    ) as is_material,
    unseen >= own_share * (seen + unseen) as is_hidden
from countries
join query_table(changes) as weighed using (comparison, country_code, side)
cross join krafty_internal.limits;
