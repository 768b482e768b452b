-- One row per analysed item and row of partner_spans, as of the release that its routes are from.
create table if not exists krafty_internal.settled_spans (
    item_code integer not null,
    exporter_code integer not null,
    importer_code integer not null,
    exporter_first_year integer,
    exporter_last_year integer,
    importer_first_year integer,
    importer_last_year integer
);
