-- One row per item and year that has clusters.
create table if not exists krafty_internal.fit_years (
    item_code integer not null,
    year integer not null,
    run_id integer not null,
    digest varchar not null,  -- of the method, the recipe, and the trade up to this year
    note varchar,
    method_version integer not null default 0  -- 0 if a release before 0.3.0 made it
);
