-- One row per item and pair of successive analysed years: the summary of its countries' changes.
create table if not exists krafty_internal.successive_year_changes (
    item_code integer not null,
    from_year integer not null,
    to_year integer not null,
    from_n_clusters integer not null,
    to_n_clusters integer not null,
    ari double,
    n_stayed integer not null,
    n_moved integer not null,
    n_confirmed integer not null,
    n_uncertain integer not null,
    n_reporting_gap integer not null,
    n_entered integer not null,
    n_left integer not null,
    redirected_share double,
    unobserved_share double,
    n_pending integer not null default 0
);
