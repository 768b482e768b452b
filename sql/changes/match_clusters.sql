-- One row per pair of years and two clusters that share a country. They match when each is the
-- other's best Jaccard overlap on the countries of both years. A tie goes to the larger overlap
-- and then to the one with the lowest country code, so ids play no part.
-- `memberships` names a relation like pair_memberships' result, for one item.
create or replace macro krafty_internal.match_clusters(memberships) as table
with shared as (
    select
        from_year,
        to_year,
        from_cluster_id,
        to_cluster_id,
        count(*)::integer as n_countries,
        min(country_code) as first_code
    from query_table(memberships)
    where from_cluster_id is not null and to_cluster_id is not null
    group by all
),

scored as (
    select
        *,
        n_countries / (
            sum(n_countries) over (partition by from_year, to_year, from_cluster_id)
            + sum(n_countries) over (partition by from_year, to_year, to_cluster_id)
            - n_countries
        ) as jaccard
    from shared
)

select
    from_year,
    to_year,
    from_cluster_id,
    to_cluster_id,
    n_countries,
    jaccard,
    row_number() over from_side = 1 and row_number() over to_side = 1 as is_match
from scored
window
    from_side as (
        partition by from_year, to_year, from_cluster_id
        order by jaccard desc, n_countries desc, first_code
    ),
    to_side as (
        partition by from_year, to_year, to_cluster_id
        order by jaccard desc, n_countries desc, first_code
    );
