-- One row per comparison and state that ended or succeeded one between its periods. They count as
-- one territory, under the code of the state that ended.
create or replace macro krafty_internal.pair_successions(pairs) as table
select pair, forebears.country_code, arg_min(forebear_code, ended_in) as territory_code
from krafty_internal.pair_list(pairs) as listed
join krafty_internal.forebears on ended_in >= from_first and ended_in < to_year
-- A user's table may give a successor's name to earlier years too.
anti join (from krafty_internal.trader_sides where amount > 0) as early
    on early.item_code = listed.item_code
    and early.year = from_first
    and early.country_code = nullif(forebears.country_code, forebear_code)
group by all;
