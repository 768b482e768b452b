-- One row: the version of the stored tables, and which relations are krafty's.
create table if not exists krafty_internal.format (
    schema_version integer not null,
    definitions_digest varchar not null,
    own_names varchar[] not null default []  -- any other relation is the user's
);
