-- Words with a capital and a full stop; null for none.
create or replace macro krafty_internal.sentence(words) as
upper(words[1]) || words[2:] || '.';
