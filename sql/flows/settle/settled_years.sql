-- One row per analysed item and year with trade, whether or not that year is clustered.
create table if not exists krafty_internal.settled_years (
    item_code integer not null,
    year integer not null,
    is_provisional boolean not null,
    world_amount double not null,
    unobserved_amount double not null,
    usd_per_unit double  -- null where the source has no values
);
