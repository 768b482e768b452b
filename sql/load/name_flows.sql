-- The rows of `paired` as they are stored, with items' codes and flags' letters.
create or replace temp view new_flows as
select
    item_code::integer as item_code,
    paired.* exclude (item, n_figures, has_figure_twice) replace (
        case when not is_mixed then exporter_other_quantity end as exporter_other_quantity,
        case when not is_mixed then importer_other_quantity end as importer_other_quantity,
        case when exporter_flag > 0 then getvariable('flags')[exporter_flag + 1] end as exporter_flag,
        case when importer_flag > 0 then getvariable('flags')[importer_flag + 1] end as importer_flag
    )
from paired
join items using (item);
