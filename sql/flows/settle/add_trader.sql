-- A merged trader: $1 its code, $2 its name, $3 its long name and $4 its members. If they span
-- regions, its region is the continent that most of them are on.
insert into krafty_internal.areas (country_code, short_name, country, spellings, continent, region)
with continents as (
    select continent, count(*) as n_members, min(region) as region, max(region) as other_region
    from krafty_internal.areas
    where list_contains($4::integer[], country_code)
    group by continent
)

select
    $1, $2, $3, [$2, $3], continent,
    case when region = other_region and count(*) over () = 1 then region else continent end
from continents
order by n_members desc, continent
limit 1;
