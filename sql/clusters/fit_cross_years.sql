-- One row per item, compared pair of years, side and country that trades in both years.
create table if not exists krafty_internal.fit_cross_years (
    item_code integer not null,
    from_year integer not null,
    to_year integer not null,
    side varchar not null,
    country_code integer not null,
    from_view_cluster integer not null,
    to_view_cluster integer not null,
    krafty_cluster integer not null,
    mase_cluster integer not null
);
