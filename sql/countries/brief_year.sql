-- One row: the year that was asked for, or else the last complete year that has clusters.
create or replace macro krafty_internal.brief_year(in_year) as table
select
    case
        when count(*) = 0 then error('Nothing is clustered yet. Run `krafty refresh`.')
        when in_year is null then coalesce(max(year) filter (not is_provisional), max(year))
        when bool_or(year = in_year::integer) then in_year::integer
        else error(format(
            'Nothing is clustered for {}; the years run from {} to {}.',
            in_year::varchar, min(year), max(year)
        ))
    end as year
from krafty_internal.fit_years
join krafty_internal.settled_years using (item_code, year);
