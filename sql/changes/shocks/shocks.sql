-- One row per item, analysed year, country and side with an unusual change: store_shocks' result.
create table if not exists krafty_internal.shocks (
    item_code integer not null,
    year integer not null,
    country_code integer not null,
    side varchar not null,
    kind varchar not null,
    from_year integer not null,
    from_amount double not null,
    to_amount double not null,
    amount_changed double not null,
    usual_change double not null,
    world_share double not null,
    unobserved_share double not null,
    partner_code integer not null,
    size double not null,
    rank integer not null,
    description varchar not null
);
