-- One row per item, year, side, country and partner: each route as both of its ends see it.
create or replace view krafty_internal.partner_shares as
with ends as (
    select
        item_code, year, 'export' as side,
        exporter_code as country_code, importer_code as partner_code, amount
    from krafty_internal.item_flows
    where amount > 0
    union all
    select item_code, year, 'import', importer_code, exporter_code, amount
    from krafty_internal.item_flows
    where amount > 0
)

select
    ends.item_code,
    items.item,
    ends.year,
    ends.side,
    ends.country_code,
    countries.iso3,
    countries.country,
    ends.partner_code,
    partners.country as partner,
    ends.amount,
    items.unit,
    -- A decimal sum doesn't depend on the order of its terms.
    ends.amount / (
        sum(ends.amount::decimal(38, 12))
            over (partition by ends.item_code, items.item, ends.year, ends.side, ends.country_code)
    )::double as share,
    countries.short_name,
    partners.short_name as partner_short_name
from ends
join krafty_internal.item_measures as items using (item_code)
join krafty_internal.areas as countries on countries.country_code = ends.country_code
join krafty_internal.areas as partners on partners.country_code = ends.partner_code;
