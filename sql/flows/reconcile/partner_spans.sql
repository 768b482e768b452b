-- One row per route that an end abruptly began or ceased to list. Its figures, or the lack of
-- them, can be compared only within these years.
create table if not exists krafty_internal.partner_spans (
    exporter_code integer not null,
    importer_code integer not null,
    exporter_first_year integer,
    exporter_last_year integer,
    importer_first_year integer,
    importer_last_year integer
);
