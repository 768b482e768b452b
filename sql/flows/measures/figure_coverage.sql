-- One row per item of the source: how many of its flows lie in the years that each figure covers.
create table if not exists krafty_internal.figure_coverage (
    item_code integer not null,
    n_by_tonnes integer not null,
    n_by_value integer not null,
    n_by_head_count integer not null,
    n_by_other integer not null
);
