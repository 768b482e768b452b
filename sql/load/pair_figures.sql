-- One row per item, year, exporter and importer of `figures`, which ingest/figures.py describes.
-- An amount's column is filled only if the batch has that figure, as each one slows the grouping.
select
    item,
    year,
    exporter as exporter_code,
    importer as importer_code,
    {amounts},
    -- The flag of each side's first figure. Flags count to 100, and `arg_min` is four times as slow.
    min(case when figure & 1 = 0 then figure * 100::smallint + flag end) % 100 as exporter_flag,
    min(case when figure & 1 = 1 then figure * 100::smallint + flag end) % 100 as importer_flag,
    count(*) as n_figures,
    -- Then an amount has been passed over, and the route must be settled and paired again.
    n_figures > {n_amounts} as has_figure_twice
from figures
group by item, year, exporter, importer
