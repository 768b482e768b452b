-- One row per analysed item and item of the source that it is made of; a plain item has itself.
create table if not exists krafty_internal.item_members (
    item_code integer not null,
    member_code integer not null
);
