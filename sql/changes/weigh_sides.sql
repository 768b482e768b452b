-- One row per comparison, country and side: its change, its move, and what caused that, if this
-- side did. A country with no side of its own, such as a successor state, has one row without.
create or replace macro krafty_internal.weigh_sides(pairs) as table
with moves as materialized (
    from krafty_internal.country_moves(pairs)
    join krafty_internal.pair_list(pairs) using (pair)
),

sides as materialized (
    from krafty_internal.pair_sides(pairs)
),

-- The same comparisons from a few years earlier, for the movers alone.
drifts as materialized (
    select list({
        'item_code': item_code,
        'from_first': since_year,
        'from_year': since_year,
        'to_first': to_first,
        'to_year': to_year,
        'only_codes': movers,
        'of_pair': pair
    } order by pair) as longer_pairs
    from (
        select pair, item_code, to_first, to_year, to_year - drift_years as since_year, list(country_code) as movers
        from moves
        cross join krafty_internal.limits
        where change = 'moved' and since_year < from_first
        group by all
    )
),

candidates as (
    select * exclude (pair, from_year), of_pair as pair, from_year as since_year
    from krafty_internal.pair_sides((from drifts))
    join (select pair, of_pair, from_year from krafty_internal.pair_list((from drifts))) using (pair)
    union all by name
    from sides
),

causes as (
    from krafty_internal.move_causes((
        select list({
            'pair': pair,
            'item_code': item_code,
            'since_year': coalesce(since_year, from_year),
            'from_year': from_year,
            'to_year': to_year,
            'country_code': country_code,
            'from_cluster_id': from_cluster_id,
            'to_cluster_id': to_cluster_id,
            'side': side,
            'from_total': from_total,
            'to_total': to_total,
            'has_shifted': has_shifted,
            'has_resized': has_resized,
            'shifts': shifts
        })
        from candidates
        join moves using (pair, country_code)
        where change = 'moved' and is_material and is_in_sight
    ))
)

select *
from sides
full join (select pair, country_code, from_cluster_id, to_cluster_id, change from moves)
    using (pair, country_code)
left join causes using (pair, country_code, side);
