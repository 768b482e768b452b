-- One row per side that has reports, with their measures.
select side, list(measure order by measure), bool_or(lists_reports)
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
where amount > 0
group by side
order by side;
