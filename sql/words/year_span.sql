-- A period's years in words: 2023, or 2021-2023.
create or replace macro krafty_internal.year_span(years) as
years[1] || case when len(years) > 1 then '-' || years[-1] else '' end;
