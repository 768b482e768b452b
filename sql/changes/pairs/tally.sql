-- The sum and the number of a period's figures, for yearly_mean.
create or replace macro krafty_internal.tally(figure) as
{'total': coalesce(krafty_internal.exact_sum(figure), 0), 'n_years': count(figure)};
