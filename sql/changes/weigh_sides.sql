-- One row per comparison, country and side: its change, its move, and the cause of that if it lies
-- on this side. A country with no side of its own, such as a successor state, has one row without.
create or replace macro krafty_internal.weigh_sides(pairs) as table
with moves as materialized (
    from krafty_internal.country_moves(pairs)
),

widened as materialized (
    from krafty_internal.with_drifts(pairs)
),

sides as materialized (
    select * exclude (pair, of_pair, from_year), of_pair as pair, from_year as since_year
    from krafty_internal.pair_sides((from widened))
    join (select pair, of_pair, from_year, is_drift from krafty_internal.pair_list((from widened)))
        using (pair)
),

candidates as (
    select
        pair, item_code, since_year, from_year, to_year,
        country_code, from_cluster_id, to_cluster_id,
        side, from_total, to_total, has_shifted, has_resized, shifts
    from sides
    join moves using (pair, country_code)
    join krafty_internal.pair_list(pairs) using (pair)
    cross join krafty_internal.limits
    where change = 'moved'
    -- A buyer's first sales can move it, but a seller's few purchases can't.
    qualify is_material and is_in_sight and (
        side = 'export'
        or larger_total >= weighty_side * sum(larger_total) over (partition by pair, country_code, is_drift)
    )
)

select *
from (from sides where not is_drift)
full join moves using (pair, country_code)
left join krafty_internal.move_causes((select list(candidates) from candidates))
    using (pair, country_code, side);
