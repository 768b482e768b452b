-- A number to three significant digits.
create or replace macro krafty_internal.figure(number) as
format('{:.2e}', number::double)::double;
