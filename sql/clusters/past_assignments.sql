-- One row per item, year, country and run, for assignments that a later run took down.
create table if not exists krafty_internal.past_assignments (
    item_code integer not null,
    year integer not null,
    country_code integer not null,
    cluster_id integer not null,
    cluster_name varchar not null,
    confidence double not null,
    run_id integer not null,
    replaced_run_id integer not null,
    replaced_because varchar not null  -- refitted, year_removed, new_settings or new_method
);
