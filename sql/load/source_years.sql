-- One row per year of the current source.
create table if not exists krafty_internal.source_years (
    year integer not null,
    n_reporters integer not null,
    is_provisional boolean not null
);
