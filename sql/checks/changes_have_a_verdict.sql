-- A change with no verdict or no reason, or a verdict on a country that stayed.
select item_code, from_year, to_year, country_code, change, verdict
from krafty_internal.successive_country_changes
where (change = 'stayed') <> (verdict is null) or (verdict is null) <> (reason is null);
