-- One row per comparison and country: whether it stayed, moved, entered or left.
create or replace macro krafty_internal.country_moves(pairs) as table
select
    pair,
    unnest(country_codes) as country_code,
    from_cluster_id,
    to_cluster_id,
    case
        when from_cluster_id is null then 'entered'
        when to_cluster_id is null then 'left'
        when is_match then 'stayed'
        else 'moved'
    end as change
from krafty_internal.cluster_links(pairs);
