-- One row per analysed item and year with trade: store_structure's result.
create table if not exists krafty_internal.yearly_structure (
    item_code integer not null,
    year integer not null,
    export_concentration double not null,
    import_concentration double not null,
    top_three_export_share double not null,
    in_cluster_share double,
    in_region_share double,
    in_continent_share double,
    carried_share double not null
);
