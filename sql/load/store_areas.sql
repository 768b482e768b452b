-- incoming: krafty's table of areas, and any that the source's files add to it.
create or replace temp table new_areas as
select
    code as country_code,
    m49,
    iso3,
    name as country,
    coalesce(short_name, name) as short_name,
    continent,
    region,
    first_year,
    last_year,
    case when len(successors) > 0 then successors end as successor_codes,
    spellings || case when iso2 is null then [] else [iso2] end as spellings
from incoming
where not is_aggregate;

delete from krafty_internal.areas
where country_code in (select country_code from new_areas);

insert into krafty_internal.areas by name
from new_areas
order by country_code;

drop table new_areas;
