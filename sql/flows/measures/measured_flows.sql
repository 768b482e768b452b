-- One row per item of the source, year, exporter and importer: its figures in the item's measure.
create or replace view krafty_internal.measured_flows as
select
    item_code,
    item,
    unit,
    year,
    exporter_code,
    importer_code,
    is_settled,
    is_provisional,
    n_source_reporters,
    krafty_internal.in_figure(
        figure, exporter_tonnes, exporter_value_usd, exporter_head_count, exporter_other_quantity
    ) as exporter_amount,
    krafty_internal.in_figure(
        figure, importer_tonnes, importer_value_usd, importer_head_count, importer_other_quantity
    ) as importer_amount,
    krafty_internal.reconcile(
        krafty_internal.believed(exporter_amount, measure, is_exporter_wrong, suspect_measure),
        krafty_internal.believed(importer_amount, measure, is_importer_wrong, suspect_measure),
        prefers_exporter
    ) as amount
from krafty_internal.published_flows
join krafty_internal.item_measures using (item_code);
