-- One row per item, year, country and side: the trade that the country reported with no partner,
-- or with one that is not a country, such as "Unspecified Area" or "Bunkers".
create table if not exists krafty_internal.unspecified_flows (
    item_code integer not null,
    year integer not null,
    country_code integer not null,
    side varchar not null,  -- export or import
    tonnes double,
    value_usd double,
    head_count double,
    other_quantity double
);
