-- One row: `pairs`, followed by the same comparisons from a few years earlier for their movers
-- alone. `of_pair` is the comparison that each belongs to.
create or replace macro krafty_internal.with_drifts(pairs) as table
with listed as materialized (
    select pair as of_pair, item_code, from_first, from_year, to_first, to_year, only_codes
    from krafty_internal.pair_list(pairs)
),

both_kinds as (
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
    join krafty_internal.country_moves(pairs) on pair = of_pair
    cross join krafty_internal.limits
    where change = 'moved' and to_year - drift_years < listed.from_first
    group by of_pair, item_code, to_first, to_year, drift_years
)

select list(both_kinds order by is_drift, of_pair) from both_kinds;
