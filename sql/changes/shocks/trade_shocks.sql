-- One row per item, analysed year, country and side with an unusual change.
create or replace view trade_shocks as
select
    item_code,
    item,
    year,
    shocks.country_code,
    trader.iso3,
    trader.country,
    side,
    kind,
    from_amount,
    to_amount,
    unit,
    size,
    rank,
    concat_ws(' ', description, harvest) as description,
    from_year,
    amount_changed,
    usual_change,
    world_share,
    unobserved_share,
    partner_code,
    partner.country as partner,
    is_provisional,
    trader.short_name,
    partner.short_name as partner_short_name
from krafty_internal.shocks
left join krafty_internal.shock_harvests using (item_code, year, country_code, side)
join krafty_internal.settled_years using (item_code, year)
join krafty_internal.item_measures using (item_code)
join krafty_internal.areas as trader on trader.country_code = shocks.country_code
join krafty_internal.areas as partner on partner.country_code = partner_code;
