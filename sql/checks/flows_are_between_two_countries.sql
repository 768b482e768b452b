-- Self-trade, or an area that is an aggregate or has no name.
select item_code, year, exporter_code, importer_code
from krafty_internal.reported_flows
where exporter_code = importer_code
    or exporter_code not in (select country_code from krafty_internal.areas)
    or importer_code not in (select country_code from krafty_internal.areas);
