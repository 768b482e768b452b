-- One row per analysed item, year, exporter and importer with trade, seen or not.
-- An item's rows are replaced only together with its fits, so they are always of one release.
create table if not exists krafty_internal.settled_routes (
    item_code integer not null,
    year integer not null,
    exporter_code integer not null,
    importer_code integer not null,
    amount double not null,  -- seen and believed
    held_amount double not null,  -- the part of unobserved_amount that is recent enough to cluster
    unobserved_amount double not null,  -- the last known amount, while nobody can see the route
    exporter_amount double,  -- as reported; null on a side that the settings leave out
    importer_amount double,
    is_suspect boolean not null
);
