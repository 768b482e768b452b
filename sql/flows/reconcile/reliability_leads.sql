-- One row per year, exporter and importer that both report trade with the other.
create table if not exists krafty_internal.reliability_leads (
    year integer not null,
    exporter_code integer not null,
    importer_code integer not null,
    -- By how much the exporter's reports lie closer to its other partners' than the importer's do.
    exporter_lead float not null
);
