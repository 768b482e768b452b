-- One row per item that any load has seen. The has_ flags describe the current source, so all
-- are false for an item that it no longer holds.
create table if not exists krafty_internal.catalogue (
    item_code integer not null,
    cpc_code varchar,
    item varchar not null,
    has_tonnes boolean not null,
    has_value boolean not null,
    has_head_count boolean not null,
    other_unit varchar,
    within_codes integer[]  -- the source's items that include this one, as HS 10 does HS 1001
);
