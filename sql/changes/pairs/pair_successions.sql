-- One row per comparison and state that ended or succeeded one between its periods. They count as
-- one territory, under the code of the state that ended.
create or replace macro krafty_internal.pair_successions(pairs) as table
select pair, country_code, arg_min(forebear_code, ended_in) as territory_code
from krafty_internal.pair_list(pairs)
join krafty_internal.forebears on ended_in >= from_first and ended_in < to_year
join krafty_internal.trader_sides using (item_code, country_code)
group by pair, country_code
-- A user's table may give a successor's name to earlier years too.
having country_code = territory_code or not bool_or(year = from_first and amount > 0);
