-- A tally's mean, in which a year without a figure is a zero only if somebody would have reported
-- one. Null if no year is known.
create or replace macro krafty_internal.yearly_mean(figures, n_reported) as
figures['total'] / nullif(greatest(figures['n_years'], n_reported), 0);
