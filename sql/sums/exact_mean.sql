-- A mean that doesn't depend on the order of its terms.
create or replace macro krafty_internal.exact_mean(term) as
krafty_internal.exact_sum(term) / count(term);
