-- One row per pair of years and country: whether it stayed, moved, entered or left.
create or replace macro krafty_internal.country_moves(for_item, year_pairs) as table
with paired as materialized (
    select * from krafty_internal.pair_memberships(for_item, year_pairs)
)

select
    paired.*,
    case
        when from_cluster_id is null then 'entered'
        when to_cluster_id is null then 'left'
        when is_match then 'stayed'
        else 'moved'
    end as change
from paired
left join krafty_internal.match_clusters('paired')
    using (from_year, to_year, from_cluster_id, to_cluster_id);
