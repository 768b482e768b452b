-- Adds new_flows to the stored ones. FAO's "Unspecified Area" (252) stands for no known country.
insert into krafty_internal.reported_flows by name
from new_flows
where 252 not in (exporter_code, importer_code)
order by item_code, year, exporter_code, importer_code;

-- A table that isn't made of reports has every figure under the exporter, whoever that is.
insert into krafty_internal.unspecified_flows by name
select
    item_code,
    year,
    case when importer_code = 252 then exporter_code else importer_code end as country_code,
    case when importer_code = 252 then 'export' else 'import' end as side,
    coalesce(importer_tonnes, exporter_tonnes) as tonnes,
    coalesce(importer_value_usd, exporter_value_usd) as value_usd,
    coalesce(importer_head_count, exporter_head_count) as head_count,
    coalesce(importer_other_quantity, exporter_other_quantity) as other_quantity
from new_flows
where 252 in (exporter_code, importer_code)
order by all;
