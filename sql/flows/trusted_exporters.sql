-- One row per year, exporter and importer of which the exporter has proved the better reporter.
create table if not exists krafty_internal.trusted_exporters (
    year integer not null,
    exporter_code integer not null,
    importer_code integer not null
);
