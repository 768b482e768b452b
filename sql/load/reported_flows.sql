-- One row per item, year, exporter and importer, with each side's own figures.
-- Stored in that order, so that a query for one item and year skips the rest.
create table if not exists krafty_internal.reported_flows (
    item_code integer not null,
    year integer not null,
    exporter_code integer not null,
    importer_code integer not null,
    exporter_tonnes double,
    importer_tonnes double,
    exporter_value_usd double,
    importer_value_usd double,
    -- Mostly null, which takes no room. Trying to compress it would slow a load by a twentieth.
    exporter_head_count double using compression uncompressed,
    importer_head_count double using compression uncompressed,
    exporter_other_quantity double using compression uncompressed,
    importer_other_quantity double using compression uncompressed,
    -- FAO's flag of a side's quantity, or of its value if it gave no quantity. Null if official.
    exporter_flag varchar,
    importer_flag varchar
);
