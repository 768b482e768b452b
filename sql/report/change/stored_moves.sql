-- The rows of moves.sql for successive years, which are stored.
from country_changes
where item_code = $item and from_year::varchar = $earlier and to_year::varchar = $later
order by amount_redirected desc, country_code;
