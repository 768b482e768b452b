-- One row per item ever analysed. It outlives `krafty drop`, so that no id is given out twice.
create table if not exists krafty_internal.issued_cluster_ids (
    item_code integer not null,
    last_cluster_id integer not null
);
