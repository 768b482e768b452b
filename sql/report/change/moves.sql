-- One row per country that is in another cluster in the later period, ordered as item/moves.sql.
select country_code as country, verdict, reason, side, partner_code as partner
from compare_years($item, $earlier, $later)
where change = 'moved'
order by verdict <> 'confirmed', verdict <> 'pending', amount_changed desc, country;
