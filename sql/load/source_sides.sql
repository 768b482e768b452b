-- One row per country of the source, year, and side on which the source has reports.
create table if not exists krafty_internal.source_sides (
    country_code integer not null,
    year integer not null,
    side varchar not null,
    is_silent boolean not null,  -- it reported nothing, on any item
    last_reported_year integer
);
