-- The rows of moves.sql for successive years, which are stored.
select country_code as country, verdict, reason, side, partner_code as partner
from country_changes
where item_code = $item and from_year = $from_year and to_year = $to_year and change = 'moved'
order by verdict <> 'confirmed', verdict <> 'pending', amount_changed desc, country;
