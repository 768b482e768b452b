-- One row per item that FAO lists, so that a group can name members that no source has brought.
create table if not exists krafty_internal.production_items (
    item_code integer not null,
    cpc_code varchar,
    item varchar not null
);
