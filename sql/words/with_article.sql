-- A country's everyday name as it stands inside a sentence: the Netherlands.
-- Clusters' names, the tables' sentences and the reports all take their articles from here.
create or replace macro krafty_internal.with_article(name) as
case
    when regexp_matches(
        name,
        '^(United |DR |EU$|USSR$|Netherlands|Philippines|Bahamas|Gambia|Maldives|Comoros)'
        || '|^(Holy See|Isle of Man|Caribbean Netherlands)'
        || '|Republic|Federation|Islands$|Archipelago$|Territor(y|ies)$'
    ) then 'the ' || name
    else name
end;
