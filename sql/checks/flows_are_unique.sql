-- A flow stored twice would be counted twice.
select item_code, year, exporter_code, importer_code, count(*) as n_rows
from krafty_internal.reported_flows
group by item_code, year, exporter_code, importer_code
having count(*) > 1;
