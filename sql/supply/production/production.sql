-- One row per item, year and country whose production is known. No row means unknown, not zero.
create table if not exists krafty_internal.production (
    item_code integer not null,
    year integer not null,
    country_code integer not null,
    tonnes double not null
);
