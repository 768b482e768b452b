-- A country's name as an owner: Egypt's, the Netherlands'.
create or replace macro krafty_internal.possessive(name) as
regexp_replace(krafty_internal.with_article(name) || '''s', 's''s$', 's''');
