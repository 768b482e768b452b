-- One row once production is loaded: where it came from.
create table if not exists krafty_internal.production_source (
    kind varchar not null,  -- fao, sample or files
    location varchar,  -- the absolute path or URL of a file, to read it from again
    source varchar not null,  -- in words, for reports
    checksum varchar not null,
    release_date date
);
