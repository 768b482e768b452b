-- The suspect flows among held_flows.
create table if not exists krafty_internal.held_suspects (
    item_code integer not null,
    year integer not null,
    exporter_code integer not null,
    importer_code integer not null,
    reason varchar not null
);
