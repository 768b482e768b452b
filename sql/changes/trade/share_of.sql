-- The share of an amount's sum for which a condition holds; null if it is nowhere known.
create or replace macro krafty_internal.share_of(term, holds) as
krafty_internal.exact_sum(holds::integer * term) / nullif(krafty_internal.exact_sum(term), 0);
