-- One row per item of the source, year, exporter and importer whose report is probably an error.
create table if not exists krafty_internal.suspects (
    item_code integer not null,
    year integer not null,
    exporter_code integer not null,
    importer_code integer not null,
    is_exporter_wrong boolean not null,
    is_importer_wrong boolean not null,
    reason varchar not null
);
