-- One row per item, year, exporting country and partner.
create or replace view export_view as
select
    item_code, item, year, country_code, iso3, country, partner_code, partner, amount, unit, share,
    short_name, partner_short_name
from krafty_internal.partner_shares
where side = 'export';
