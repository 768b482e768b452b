-- One row per analysed item: what its settled routes measure.
create table if not exists krafty_internal.settled_items (
    item_code integer not null,
    figure varchar not null,  -- tonnes, value_usd, head_count or other_quantity
    unit varchar not null,
    reported_by varchar not null
);
