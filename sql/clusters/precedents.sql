-- One row per analysed item and year of the source, whether or not that year is published: the
-- clusters that a refit of the year starts from.
create table if not exists krafty_internal.precedents (
    item_code integer not null,
    year integer not null,
    method_version integer not null,
    digest varchar not null,  -- as in fit_years
    clusters varchar not null  -- JSON: each cluster's id, its members, and what its name claims
);
