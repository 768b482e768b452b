-- One row per row of `moves`, with the verdict, its cause and the evidence in words.
-- The arguments name relations like the results of country_moves, describe_sides and
-- pair_territories.
create or replace macro krafty_internal.give_verdicts(moves, stories, territories) as table
with counts as (
    select
        from_year,
        to_year,
        count(distinct from_cluster_id) as from_n_clusters,
        count(distinct to_cluster_id) as to_n_clusters
    from query_table(moves)
    group by all
),

explained as (
    select
        *,
        case
            when change in ('stayed', 'moved') then cause
            when succession is not null then 'succession'
            when unobserved_share < 0.5 then side || '_size'
        end as confirmed_cause
    from query_table(moves)
    join counts using (from_year, to_year)
    left join query_table(stories) using (from_year, to_year, country_code, change)
    left join krafty_internal.describe_successions(territories)
        using (from_year, to_year, country_code)
)

select
    item_code,
    from_year,
    to_year,
    country_code,
    from_cluster_id,
    to_cluster_id,
    change,
    case
        when change = 'stayed' then null
        when confirmed_cause is not null then 'confirmed'
        when change <> 'moved' or is_gap then 'reporting_gap'
        else 'uncertain'
    end as verdict,
    confirmed_cause as cause,
    case
        when verdict is null then null
        when confirmed_cause = 'succession' then succession
        when side is null then 'None of its trade can be compared between these years.'
        when verdict = 'confirmed'
            then concat_ws(' ', change_text, case when is_distorted then gap_text end)
        when verdict = 'reporting_gap'
            then concat_ws(' ', gap_text, case when amount_compared > 0 then change_text end)
        else format(
            '{}, and {}. {}',
            case
                when has_changed then 'Its own change doesn''t explain the move'
                else 'It trades much as before'
            end,
            case
                when from_n_clusters = to_n_clusters then 'it lies near a shifting boundary'
                else format(
                    'the number of clusters went from {} to {}', from_n_clusters, to_n_clusters
                )
            end,
            change_text
        )
    end as reason,
    case when has_changed then change_text end as trade_change,
    total_redirected / nullif(total_compared, 0) as partner_shift,
    coalesce(total_redirected, 0) as amount_redirected,
    coalesce(total_compared, 0) as amount_compared,
    coalesce(unobserved_share, 0) as unobserved_share
from explained;
