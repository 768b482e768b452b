-- One row per country that any load has seen. Rows are never removed, so old results keep names.
create table if not exists krafty_internal.areas (
    country_code integer not null,
    m49 varchar,
    iso3 varchar,
    country varchar not null,
    short_name varchar,  -- for sentences and labels: Russia, not Russian Federation
    continent varchar,
    region varchar,  -- a part of the continent, such as Western Europe
    first_year integer,
    last_year integer,
    successor_codes integer[],
    spellings varchar[]  -- every name that it goes by, in three languages, and its two-letter code
);
