-- One row per analysed item and country that is part of a merged trader in it.
create table if not exists krafty_internal.merged_countries (
    item_code integer not null,
    country_code integer not null,  -- the merged trader's
    member_code integer not null
);
