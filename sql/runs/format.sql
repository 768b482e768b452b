-- One row: the version of the stored tables, and which views and macros krafty put over them.
create table if not exists krafty_internal.format (
    schema_version integer not null,
    definitions_digest varchar not null,
    public_names varchar[] not null  -- any other name in main is the user's
);
