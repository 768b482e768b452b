-- How one of pair_changes' shifts went, to follow "the share of": Brazil rose from 10% to 73%.
create or replace macro krafty_internal.share_movement(shift) as
shift['partner']
|| case when shift['by'] > 0 then ' rose from ' else ' fell from ' end
|| krafty_internal.percent(shift['was']) || ' to ' || krafty_internal.percent(shift['now']);
