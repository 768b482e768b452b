-- One row per flow that is probably an error of the source.
create or replace view suspect_flows as
select
    item_code,
    item,
    year,
    exporter_code,
    exporters.country as exporter,
    importer_code,
    importers.country as importer,
    reason,
    exporters.short_name as exporter_short_name,
    importers.short_name as importer_short_name
from krafty_internal.published_suspects
join krafty_internal.catalogue using (item_code)
join krafty_internal.areas as exporters on exporters.country_code = exporter_code
join krafty_internal.areas as importers on importers.country_code = importer_code;
