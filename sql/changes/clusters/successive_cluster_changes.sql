-- One row per item, pair of successive analysed years and link: cluster_events' result.
create table if not exists krafty_internal.successive_cluster_changes (
    item_code integer not null,
    from_year integer not null,
    to_year integer not null,
    from_cluster_id integer,
    to_cluster_id integer,
    n_countries integer not null,
    event varchar not null,
    jaccard double,
    from_n_countries integer,
    to_n_countries integer,
    from_world_export_share double,
    to_world_export_share double,
    from_world_import_share double,
    to_world_import_share double,
    carried_share double
);
