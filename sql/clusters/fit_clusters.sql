-- One row per item, year and cluster.
create table if not exists krafty_internal.fit_clusters (
    item_code integer not null,
    year integer not null,
    cluster_id integer not null,
    cluster_name varchar not null,
    typical_country_code integer not null,
    stability double not null,
    is_mixed boolean not null default false
);
