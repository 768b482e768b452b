-- One row per item of the source whose new flows are not published, until they are accepted.
create table if not exists krafty_internal.held_items (
    item_code integer not null,
    reason varchar not null,  -- what changed, in sentences
    figure varchar not null,  -- as item_measures had them before
    other_unit varchar
);
