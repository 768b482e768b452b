-- One row per item, year and country that is in another cluster than the year before.
-- Within a year, the confirmed come first, and then the largest.
select
    item_code,
    to_year as year,
    country_code as country,
    verdict,
    reason,
    side,
    partner_code as partner
from country_changes
where item_code in (select unnest($items)) and change = 'moved'
order by
    item_code, year, verdict <> 'confirmed', verdict <> 'pending', amount_changed desc, country;
