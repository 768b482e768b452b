-- One row per item, year and sizeable route whose figure is suspect, or whose sides disagree.
select
    item_code,
    year,
    exporter_code as exporter,
    importer_code as importer,
    exporter_amount,
    importer_amount,
    is_suspect
from krafty_internal.settled_routes
join krafty_internal.settled_years using (item_code, year)
where item_code in (select unnest($items))
    and (is_suspect or krafty_internal.is_disputed(exporter_amount, importer_amount))
    and greatest(exporter_amount, importer_amount) >= world_amount / 1000
order by all;
