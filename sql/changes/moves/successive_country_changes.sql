-- One row per item, pair of successive analysed years and country: judge_countries' result.
create table if not exists krafty_internal.successive_country_changes (
    item_code integer not null,
    from_year integer not null,
    to_year integer not null,
    country_code integer not null,
    from_cluster_id integer,
    to_cluster_id integer,
    change varchar not null,
    verdict varchar,
    cause varchar,
    reason varchar,
    trade_change varchar,
    partner_shift double,
    amount_redirected double not null,
    unobserved_share double not null,
    world_share double,
    is_lasting boolean,
    side varchar,
    partner_code integer,
    amount_changed double
);
