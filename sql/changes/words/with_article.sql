-- A country's everyday name as it stands inside a sentence: the Netherlands.
create or replace macro krafty_internal.with_article(name) as
case
    when regexp_matches(
        name,
        '^(United |DR |EU$|USSR$|Netherlands|Philippines|Bahamas|Gambia|Maldives|Comoros)'
        || '|Republic|Federation|Islands$'
    ) then 'the ' || name
    else name
end;
