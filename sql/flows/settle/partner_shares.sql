-- One row per item, year, side, country and partner: an analysed item's routes as they were
-- clustered, and any other's as the source has them now.
create or replace view krafty_internal.partner_shares as
with unsettled as (
    select
        *,
        case side when 'export' then exporter_code else importer_code end as country_code,
        case side when 'export' then importer_code else exporter_code end as partner_code
    from krafty_internal.measured_flows
    cross join (values ('export'), ('import')) as sides (side)
    where not is_settled and amount > 0
),

shares as (
    select
        item_code, item, unit, year, side, country_code, partner_code,
        routes.amount, routes.amount / totals.amount as share
    from krafty_internal.sided_routes as routes
    join krafty_internal.trader_sides as totals using (item_code, year, side, country_code)
    join krafty_internal.item_measures using (item_code)
    where routes.amount > 0 and totals.amount > 0
    union all
    select
        item_code, item, unit, year, side, country_code, partner_code, amount,
        -- With the name in the partition, a filter on it is applied first.
        amount / sum(amount::decimal(38, 12))
            over (partition by item_code, item, year, side, country_code)::double
    from unsettled
)

select
    shares.*,
    countries.iso3,
    countries.country,
    countries.short_name,
    partners.country as partner,
    partners.short_name as partner_short_name
from shares
join krafty_internal.areas as countries on countries.country_code = shares.country_code
join krafty_internal.areas as partners on partners.country_code = partner_code;
