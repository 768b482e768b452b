-- One row per item of the source, year, exporter and importer whose report is probably an error.
-- A flow that was booked to another country has a row here and none in reported_flows.
create table if not exists krafty_internal.suspects (
    item_code integer not null,
    year integer not null,
    exporter_code integer not null,
    importer_code integer not null,
    measure varchar not null,  -- quantity, value or both
    is_exporter_wrong boolean not null,
    is_importer_wrong boolean not null,
    reason varchar not null
);
