-- The rows that published_flows last had of each item that is held, or has left the source.
create table if not exists krafty_internal.held_flows (
    item_code integer not null,
    year integer not null,
    exporter_code integer not null,
    importer_code integer not null,
    exporter_tonnes double,
    importer_tonnes double,
    exporter_value_usd double,
    importer_value_usd double,
    exporter_head_count double,
    importer_head_count double,
    exporter_other_quantity double,
    importer_other_quantity double,
    exporter_flag varchar,
    importer_flag varchar,
    suspect_measure varchar,
    is_exporter_wrong boolean,
    is_importer_wrong boolean,
    prefers_exporter boolean,
    is_provisional boolean not null,
    n_source_reporters integer not null
);
