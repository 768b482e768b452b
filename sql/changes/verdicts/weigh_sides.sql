-- One row per comparison, country and side: its change, its move, and the cause of that if it lies
-- on this side. A state that ended or succeeded one has a row without a side, as the figures of a
-- territory are no one state's.
create or replace macro krafty_internal.weigh_sides(pairs) as table
with wanted as (select pairs)

-- DuckDB 1.2 doesn't see `materialized` in a macro that a later version stored, and would plan
-- every use of each step anew, for minutes. It does see it in text that it parses itself.
from query($$
with moves as materialized (
    from krafty_internal.country_moves((from wanted))
),

listed as materialized (
    select * rename (pair as of_pair) from krafty_internal.pair_list((from wanted))
),

-- Each comparison, and the same from a few years earlier for its movers alone.
with_drifts as (
    select *, false as is_drift
    from listed
    union all by name
    select
        of_pair,
        item_code,
        to_year - drift_years as from_first,
        to_year - drift_years as from_year,
        to_first,
        to_year,
        list(country_code) as only_codes,
        true as is_drift
    from listed
    join moves on pair = of_pair
    cross join krafty_internal.limits
    where change = 'moved' and to_year - drift_years < listed.from_first
    group by of_pair, item_code, to_first, to_year, drift_years
),

widened as materialized (
    select list(with_drifts order by is_drift, of_pair) from with_drifts
),

changed as materialized (
    select
        * exclude (pair, of_pair, from_year),
        of_pair as pair,
        from_year as since_year,
        larger_total + unobserved as size
    from krafty_internal.pair_sides((from widened))
    join (select pair, of_pair, from_year, is_drift from krafty_internal.pair_list((from widened)))
        using (pair)
    where not has_state_changed
),

sides as materialized (
    select *, size / both_sides as own_share
    from changed
    left join (
        select pair, is_drift, country_code, sum(size) as both_sides from changed group by all
    ) using (pair, is_drift, country_code)
),

-- Smaller traders' changes in a single year that are mostly a blip, or the end of one.
doubts as materialized (
    select
        pair,
        country_code,
        side,
        case
            when sharp_ratio * (drift.amount_changed + drift.unobserved) < yearly.amount_changed
                then 'It only went back to its earlier trade.'
            when yearly.has_resized and yearly.to_total < yearly.from_total
                then 'One year''s fall of a small trade is too little to go by.'
            when yearly.from_total = 0 and side = 'export'
                then 'Sales that start from no record at all are often a change of coding.'
        end as doubt
    from (from changed where not is_drift and is_material) as yearly
    join (from changed where is_drift) as drift using (pair, country_code, side)
    semi join (from moves where change = 'moved') using (pair, country_code)
    cross join krafty_internal.limits
    where yearly.size < large_share * yearly.world
        and yearly.amount_changed * yearly.price < decisive_usd
        and doubt is not null
),

candidates as (
    select
        pair, item_code, since_year, from_year, to_year, unit,
        country_code, from_cluster_id, to_cluster_id,
        side, trade_in_words, from_total, to_total, has_shifted, has_resized, shifts
    from sides
    anti join doubts using (pair, country_code, side)
    join moves using (pair, country_code)
    join listed on of_pair = pair
    cross join krafty_internal.limits
    where change = 'moved' and is_material and is_in_sight
        -- A buyer's first sales can move it, but a seller's few purchases can't.
        and (side = 'export' or own_share >= weighty_side)
)

select
    *,
    is_in_sight and (has_resized or has_shifted) and (is_material or own_share >= weighty_side)
        as has_changed,
    own_share >= weighty_side and unobserved + artefact >= ordinary_change * size as is_distorted,
    case when larger_total > 0 and (has_changed or change <> 'stayed') then
        'Its '
        || krafty_internal.describe_change(trade_in_words, from_total, to_total, unit, fall, rise)
    end as change_text
from (from sides where not is_drift)
full join moves using (pair, country_code)
left join doubts using (pair, country_code, side)
left join krafty_internal.move_causes((select list(candidates) from candidates))
    using (pair, country_code, side)
cross join krafty_internal.limits
$$);
