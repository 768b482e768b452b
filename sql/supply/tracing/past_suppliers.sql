-- One row per item, importer and supplier of the last few years, ranked by the tonnes that it sent.
create or replace macro krafty_internal.past_suppliers(item_codes, in_year) as table
select
    item_code,
    importer_code as country_code,
    exporter_code as supplier_code,
    krafty_internal.exact_sum(tonnes) as weight,
    row_number() over (partition by item_code, importer_code order by weight desc, exporter_code)
        as rank
from krafty_internal.crop_routes(item_codes)
-- Five years, written out so that the others needn't be read.
where year between try_cast(in_year as integer) - 4 and try_cast(in_year as integer) and tonnes > 0
group by item_code, importer_code, exporter_code;
