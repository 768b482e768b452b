-- The sum, number and range of a route's figures in a period.
create or replace macro krafty_internal.tally(figure) as {
    'total': coalesce(krafty_internal.exact_sum(figure), 0),
    'n_years': count(figure),
    'low': min(figure),
    'high': max(figure)
};
