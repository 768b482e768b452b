-- One row per item and year: how many countries gave a figure, and the share that both sides saw.
select
    item_code,
    year,
    len(list_distinct(
        coalesce(list(distinct exporter_code) filter (exporter_amount is not null), [])
        || coalesce(list(distinct importer_code) filter (importer_amount is not null), [])
    )) as n_reporters,
    round(
        sum(case when exporter_amount > 0 and importer_amount > 0 then amount else 0 end)
        / nullif(sum(amount), 0),
        6
    ) as both_sides_share
from krafty_internal.settled_routes
where item_code in (select unnest($items))
group by item_code, year
order by item_code, year;
