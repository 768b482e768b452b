-- A side's figure in `measure`, or null if it is suspect.
create or replace macro krafty_internal.believed(amount, measure, is_wrong, suspect_measure) as
case when is_wrong and suspect_measure in (measure, 'both') then null else amount end;
