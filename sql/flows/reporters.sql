-- One row per country and year in which it is not known to have been silent: it reported, on any
-- item, or the source is a selection or a table that can't tell.
create table if not exists krafty_internal.reporters (
    country_code integer not null,
    year integer not null,
    reported_exports boolean not null,
    reported_imports boolean not null
);
