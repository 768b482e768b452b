-- One row per figure of judged_rows, unless its rows clash.
-- Parts are added as decimals, so that the sum doesn't depend on their order.
select
    item,
    year,
    exporter,
    importer,
    figure,
    case when count(*) = 1 then max(amount) else sum(amount::decimal(38, 12))::double end as amount,
    arg_max(flag, flags.text) as flag
from judged_rows
join flags using (flag)
anti join (from judged_rows where fate = 'clash') using (item, year, exporter, importer, figure)
where fate = 'counted'
group by item, year, exporter, importer, figure
