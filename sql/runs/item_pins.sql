-- One row per name that --item was given: the item that it meant then, and so means from then on.
create table if not exists krafty_internal.item_pins (
    name varchar not null,  -- in lower case
    item_code integer not null
);
