-- One row per year and route of an item between the year's largest exporters and importers.
with shares as materialized (
    select
        year,
        exporter_code,
        importer_code,
        amount / sum(amount::decimal(38, 9)) over (partition by year)::double as share
    from krafty_internal.clustered_routes
    where item_code = $item
),

exporters as (
    select year, exporter_code, krafty_internal.exact_sum(share) as total
    from shares
    group by year, exporter_code
    qualify row_number() over (partition by year order by total desc, exporter_code) <= $n_exporters
),

importers as (
    select year, importer_code, krafty_internal.exact_sum(share) as total
    from shares
    group by year, importer_code
    qualify row_number() over (partition by year order by total desc, importer_code) <= $n_importers
)

select year, exporter_code, importer_code, share
from shares
semi join exporters using (year, exporter_code)
semi join importers using (year, importer_code)
order by all;
