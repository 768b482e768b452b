-- One row per item of the source, year, country, side and measure that is silent on this item alone.
create table if not exists krafty_internal.withheld_sides (
    item_code integer not null,
    year integer not null,
    country_code integer not null,
    side varchar not null,
    measure varchar not null,
    last_reported_year integer not null,
    is_suspect boolean not null  -- it has figures, but too small to believe
);
