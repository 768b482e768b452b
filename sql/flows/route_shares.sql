-- One row per row of sided_routes with trade in sight: its share of the country's trade.
create or replace view krafty_internal.route_shares as
select
    item_code, year, side, country_code, partner_code,
    routes.amount, routes.amount / totals.amount as share
from krafty_internal.sided_routes as routes
join krafty_internal.trader_sides as totals using (item_code, year, side, country_code)
where routes.amount > 0 and totals.amount > 0;
