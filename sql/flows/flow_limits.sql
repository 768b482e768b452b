-- One row: the thresholds by which flows are settled, each with its reason.
create or replace view krafty_internal.flow_limits as
select
    -- A silent reporter's routes are held this long. Most silences that end do so sooner.
    3 as hold_years;
