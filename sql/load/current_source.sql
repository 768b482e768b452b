-- One row once loaded: where the flows came from, and what was left out.
create table if not exists krafty_internal.current_source (
    kind varchar not null,  -- fao, sample or files
    locations varchar[] not null,  -- absolute paths or URLs, to fill it from again
    source varchar not null,  -- in words, for reports
    is_fao_data boolean not null,  -- false for a user's own table, which gets no FAO citation
    -- False for a table that lists trade and not who reported it: there, no rows means no trade.
    lists_reports boolean not null default true,
    is_release boolean not null default false,  -- all of a FAO release, however it was fetched
    checksum varchar not null,
    release_date date,
    loaded_at timestamp not null,  -- UTC
    n_rows bigint not null,  -- figures read, the dropped ones included
    n_self_trade_rows bigint not null,
    n_aggregate_rows bigint not null,
    n_repeated_rows bigint not null default 0,
    n_empty_rows bigint not null default 0,
    reading_options varchar,  -- JSON: what the user said about columns, units and countries
    reader_version integer not null default 0,
    how_read varchar[]  -- sentences: layout, units, direction, codes, and what was left out
);
