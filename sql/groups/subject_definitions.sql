-- One row per group of items, or item with merged countries, that a refresh has worked on: how it
-- was asked for, so that later refreshes can repeat it without the user's krafty.toml.
create table if not exists krafty_internal.subject_definitions (
    item_code integer not null,
    base_code integer not null,  -- the item or group before any countries were merged
    definition varchar not null  -- JSON
);
