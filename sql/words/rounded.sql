-- An amount to three significant digits.
create or replace macro krafty_internal.rounded(amount) as
format('{:.2e}', amount::double)::double;
