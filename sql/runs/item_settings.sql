-- One row per analysed item: what was asked for, and whether the results answer it.
create table if not exists krafty_internal.item_settings (
    item_code integer not null,
    measure varchar,  -- null leaves the choice to item_measures
    reported_by varchar not null,
    recipe varchar not null,
    k integer,
    seed bigint not null,
    years integer[],  -- null follows the source
    run_id integer not null,
    source_checksum varchar,  -- of the source behind the results
    reading_options varchar,  -- and how that source was read
    inputs_digest varchar,  -- of the source, settings and method behind the results
    failure varchar
);
