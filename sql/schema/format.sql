-- One row: the version of the stored tables, and a digest of the views and macros over them.
create table if not exists krafty_internal.format (
    schema_version integer not null,
    definitions_digest varchar not null
);
