-- One row for the country that a name or code stands for; for null, one row per country.
create or replace macro krafty_internal.named_countries(for_country) as table
with found as (
    select country_code
    from krafty_internal.areas
    where for_country is null or list_contains(
        [
            strip_accents(lower(name)) for name in
            list_concat([country_code::varchar, iso3, country, short_name], spellings)
        ],
        strip_accents(lower(trim(for_country::varchar)))
    )
)

from found
union all
select error(
    case count(*) when 0 then 'No country is called ' else 'Several countries are called ' end
    || for_country::varchar || '. Give its ISO3 code.'
)
from found
having for_country is not null and count(*) <> 1;
