-- One row per analysed item, year, country and side: its trade, and how that is spread.
create or replace view krafty_internal.side_exposure as
with spread as (
    select
        item_code,
        year,
        country_code,
        side,
        count(*)::integer as n_partners,
        arg_max(partner_code, (amount, -partner_code)) as top_code,
        max(share) as top_share,
        -- Scaled, since the sum keeps nine decimals.
        krafty_internal.exact_sum(1e9 * share * share) / 1e9 as concentration
    from krafty_internal.route_shares
    group by all
)

select
    *,
    amount = 0 and (is_silent or unobserved_amount > 0) as is_unknown
from krafty_internal.trader_sides
left join spread using (item_code, year, country_code, side);
