-- One row per side that has reports, with their measures. A table that lists trade, and not who
-- reported it, has none: it is taken at its word.
select side, list(measure order by measure)
from (
    select
        unnest(['export', 'export', 'import', 'import']) as side,
        unnest(['quantity', 'value', 'quantity', 'value']) as measure,
        unnest([
            max(exporter_quantity), max(exporter_value_usd),
            max(importer_quantity), max(importer_value_usd)
        ]) as amount
    from pair_totals
)
cross join krafty_internal.current_source
where lists_reports and amount > 0
group by side
order by side;
