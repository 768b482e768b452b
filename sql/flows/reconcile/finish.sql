-- Of misbooked trade, both the flows that appeared and those that vanished are in doubt.
insert into doubts
with affected as (
    select *, year as year_in_doubt, wrong_code as partner_code from misbookings
    union all
    select * replace (last_right_year as year), year, right_code from misbookings
)

select
    measure, item_code, year_in_doubt, side, country_code, partner_code,
    -- A partner's figure of the same size is a copy of the error.
    partner_code = wrong_code and coalesce(agreement_factor * mirror >= own, false),
    reason
from reports
join affected using (measure, side, year, country_code, partner_code)
cross join krafty_internal.limits
where own > 0;

insert into doubts
select
    measure, item_code, year, side, country_code, partner_code, false,
    'The ' || side || 'er was a large trader, and its total is now too small to believe.'
from reports
join krafty_internal.withheld_sides using (measure, item_code, year, side, country_code)
where is_suspect and own > 0;

insert into krafty_internal.suspects
select
    item_code,
    year,
    case side when 'export' then country_code else partner_code end as exporter_code,
    case side when 'export' then partner_code else country_code end as importer_code,
    case when min(measure) = max(measure) then min(measure) else 'both' end,
    bool_or(side = 'export' or is_mirror_wrong),
    bool_or(side = 'import' or is_mirror_wrong),
    min(reason)
from doubts
group by 1, 2, 3, 4
order by 1, 2, 3, 4;

drop table doubts;
drop table misbookings;
drop table pair_totals;
drop macro table side_totals;
drop table measured_totals;
drop view reports;
drop view sided_figures;
drop view figures;
