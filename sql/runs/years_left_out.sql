-- One row: the source's last year, and how many items were asked for earlier years only.
with latest as (
    select max(year) as year from krafty_internal.source_years
)

select count(*), any_value(latest.year)
from krafty_internal.item_settings, latest
where list_max(years) < latest.year;
