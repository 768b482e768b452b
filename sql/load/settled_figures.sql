-- One row per figure of judged_rows. The sum and the flag don't depend on the order of the rows.
select
    item,
    year,
    exporter,
    importer,
    figure,
    sum(amount order by amount) filter (fate = 'counted') as amount,
    arg_max(flag, flags.text) filter (fate = 'counted') as flag
from judged_rows
join flags using (flag)
group by item, year, exporter, importer, figure
having not bool_or(fate = 'clash')
