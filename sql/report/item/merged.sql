-- One row per item and member of a group of countries that trades as one.
select item_code, country_code as country, member_code as member
from krafty_internal.merged_countries
where item_code in (select unnest($items))
order by all;
