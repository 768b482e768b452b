-- One row per published change to the warehouse.
create table if not exists runs (
    run_id integer not null,
    command varchar not null,
    published_at timestamp not null,
    source varchar not null,
    checksum varchar not null,
    release_date date,
    version varchar not null,
    is_new_source boolean not null,
    n_items integer not null,
    n_fitted integer not null,
    n_failed integer not null,
    flow_run_id varchar
);
