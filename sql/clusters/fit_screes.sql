-- One row per item, year, matrix and rank.
create table if not exists krafty_internal.fit_screes (
    item_code integer not null,
    year integer not null,
    matrix varchar not null,
    rank integer not null,
    singular_value double not null,
    is_elbow boolean not null
);
