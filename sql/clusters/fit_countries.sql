-- One row per item, year and country that trades.
create table if not exists krafty_internal.fit_countries (
    item_code integer not null,
    year integer not null,
    country_code integer not null,
    cluster_id integer not null,
    export_cluster integer not null,
    export_cluster_name varchar not null,
    import_cluster integer not null,
    import_cluster_name varchar not null,
    confidence double not null,
    fastmap_x double not null,
    fastmap_y double not null,
    fits_name boolean
);
