-- One row per comparison and state that ended or succeeded one between its periods. They count as
-- one territory, under the code of the state that ended.
create or replace macro krafty_internal.pair_successions(pairs) as table
with heirs as materialized (
    select
        pair,
        item_code,
        from_first as year,
        country_code,
        arg_min(forebear_code, ended_in) as territory_code
    from krafty_internal.pair_list(pairs)
    join krafty_internal.forebears on ended_in >= from_first and ended_in < to_year
    group by all
),

-- A user's table may give a successor's name to earlier years too.
early as (
    select pair, country_code
    from heirs
    join krafty_internal.trader_sides using (item_code, year, country_code)
    where amount > 0 and country_code <> territory_code
)

select pair, country_code, territory_code
from heirs
anti join early using (pair, country_code);
