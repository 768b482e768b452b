-- One row per country of the current source and year in which it existed or traded.
create table if not exists krafty_internal.country_years (
    country_code integer not null,
    year integer not null,
    has_export_reports boolean not null,
    has_import_reports boolean not null,
    reported boolean  -- null where the source can't tell
);
