-- A sum that doesn't depend on the order of its terms, as one of doubles on several threads does.
create or replace macro krafty_internal.exact_sum(term) as
sum(term::decimal(38, 9))::double;
