-- One row per country and year in which it reported anything, on any item.
create table if not exists krafty_internal.reporters (
    country_code integer not null,
    year integer not null,
    reported_exports boolean not null,
    reported_imports boolean not null
);
