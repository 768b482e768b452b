-- One row per route that an end abruptly began or ceased to list. Outside these years, the lack of
-- a figure from that end is no zero.
create table if not exists krafty_internal.partner_spans (
    exporter_code integer not null,
    importer_code integer not null,
    exporter_first_year integer,
    exporter_last_year integer,
    importer_first_year integer,
    importer_last_year integer
);
