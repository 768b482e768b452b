-- One row per analysed item, year, and side of a country that trades the item on it in any year.
create table if not exists krafty_internal.trader_sides (
    item_code integer not null,
    year integer not null,
    country_code integer not null,
    side varchar not null,  -- export or import
    amount double not null,
    held_amount double not null,
    -- What amount is probably short of: held routes, and trade with unspecified partners.
    unobserved_amount double not null,
    unspecified_amount double not null,
    is_reporting boolean not null,  -- its own figures cover this side
    is_silent boolean not null,  -- they should, and don't
    is_carried boolean not null,  -- silent, and known mostly by its held routes
    is_suspect boolean not null,  -- silent because its figures can't be believed
    last_reported_year integer,
    -- How amount and held_amount together are spread over partners; null if they are nothing.
    n_partners integer,
    top_partner_code integer,
    top_share double,
    concentration double
);
