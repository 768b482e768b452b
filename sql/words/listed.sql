-- A list in words: a, b and c.
create or replace macro krafty_internal.listed(words, conjunction := 'and') as
concat_ws(' ' || conjunction || ' ', nullif(array_to_string(words[:-2], ', '), ''), words[-1]);
