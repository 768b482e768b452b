-- One row per item, year and sizeable route whose figure is suspect, or whose sides disagree.
select
    item_code,
    year,
    exporter_code as exporter,
    importer_code as importer,
    year || ': ' || case
        when is_suspect then krafty_internal.quantity(greatest(exporter_amount, importer_amount), unit)
            || ' in the source is probably an error, and is left out.'
        else format(
            'the exporter reports {}, and the importer {}.',
            krafty_internal.quantity(exporter_amount, unit),
            krafty_internal.quantity(importer_amount, unit)
        )
    end as text
from krafty_internal.settled_routes
join krafty_internal.settled_years using (item_code, year)
join krafty_internal.item_measures using (item_code)
where item_code in (select unnest($items))
    and (is_suspect or krafty_internal.is_disputed(exporter_amount, importer_amount))
    and greatest(exporter_amount, importer_amount) >= world_amount / 1000
order by all;
