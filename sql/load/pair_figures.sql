-- One row per item, year, exporter and importer of `figures`, which ingest/figures.py describes.
-- `figure` counts through the columns below: the exporter's are even, and quantities come first.
select
    item,
    year,
    exporter as exporter_code,
    importer as importer_code,
    max(case when figure = 0 then amount end) as exporter_tonnes,
    max(case when figure = 1 then amount end) as importer_tonnes,
    max(case when figure = 2 then amount end) as exporter_head_count,
    max(case when figure = 3 then amount end) as importer_head_count,
    max(case when figure = 4 then amount end) as exporter_other_quantity,
    max(case when figure = 5 then amount end) as importer_other_quantity,
    max(case when figure = 6 then amount end) as exporter_value_usd,
    max(case when figure = 7 then amount end) as importer_value_usd,
    arg_min(flag, case when figure % 2 = 0 then figure end) as exporter_flag,
    arg_min(flag, case when figure % 2 = 1 then figure end) as importer_flag,
    -- Then `max` has passed over an amount, and the route must be settled and paired again.
    count(*) > bit_count(bit_or(1 << figure::integer)) as has_figure_twice
from figures
group by item, year, exporter, importer
