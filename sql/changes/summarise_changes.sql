-- One row per item and pair of years in `judged`, which names a relation like judge_countries'
-- result. The adjusted Rand index is Hubert and Arabie's, from counts of pairs of countries.
create or replace macro krafty_internal.summarise_changes(judged) as table
with cells as (
    select
        item_code,
        from_year,
        to_year,
        from_cluster_id,
        to_cluster_id,
        change,
        count(*) as size,
        case when change in ('stayed', 'moved') then size else 0 end as n,
        count(*) filter (change = 'moved' and verdict = 'confirmed') as confirmed,
        count(*) filter (change = 'moved' and verdict = 'uncertain') as uncertain,
        sum(amount_redirected::decimal(38, 9)) as redirected,
        sum(amount_compared::decimal(38, 9)) as compared
    from query_table(judged)
    group by item_code, from_year, to_year, from_cluster_id, to_cluster_id, change
),

margins as (
    select
        *,
        sum(n) over (partition by item_code, from_year, to_year, from_cluster_id) as from_size,
        sum(n) over (partition by item_code, from_year, to_year, to_cluster_id) as to_size
    from cells
),

counts as (
    select
        item_code,
        from_year,
        to_year,
        count(distinct from_cluster_id)::integer as from_n_clusters,
        count(distinct to_cluster_id)::integer as to_n_clusters,
        sum(case change when 'stayed' then size else 0 end)::integer as n_stayed,
        sum(case change when 'moved' then size else 0 end)::integer as n_moved,
        sum(case change when 'entered' then size else 0 end)::integer as n_entered,
        sum(case change when 'left' then size else 0 end)::integer as n_left,
        sum(confirmed)::integer as n_confirmed,
        sum(uncertain)::integer as n_uncertain,
        sum(redirected) / nullif(sum(compared), 0) as redirected_share,
        sum(n * (n - 1)) as in_both,
        sum(n * (from_size - 1)) as in_from,
        sum(n * (to_size - 1)) as in_to,
        sum(n) * (sum(n) - 1) as possible
    from margins
    group by all
)

select
    item_code,
    item,
    from_year,
    to_year,
    from_n_clusters,
    to_n_clusters,
    case
        when possible = 0 then null
        when in_both = in_from and in_both = in_to then 1
        else 2 * (in_both * possible - in_from * in_to)
            / ((in_from + in_to) * possible - 2 * in_from * in_to)
    end as ari,
    n_stayed,
    n_moved,
    n_confirmed,
    n_uncertain,
    n_moved - n_confirmed - n_uncertain as n_reporting_gap,
    n_entered,
    n_left,
    redirected_share
from counts
join krafty_internal.catalogue using (item_code);
