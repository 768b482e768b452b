-- The suspect flows of each held item, from the last release that let it in.
create table if not exists krafty_internal.held_suspects (
    item_code integer not null,
    year integer not null,
    exporter_code integer not null,
    importer_code integer not null,
    reason varchar not null
);
