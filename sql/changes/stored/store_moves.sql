-- Judges and stores the comparisons of successive_pairs.
create or replace temp table judged as
with to_compare as materialized (
    select list(successive_pairs order by item_code, to_year, from_year) from successive_pairs
)

select *
from krafty_internal.judge_countries((from to_compare))
join successive_pairs using (item_code, from_year, to_year);

insert into krafty_internal.successive_country_changes by name
select
    item_code, from_year, to_year, country_code, from_cluster_id, to_cluster_id, change, verdict,
    cause, reason, trade_change, partner_shift, amount_redirected, unobserved_share, world_share,
    is_lasting
from judged
where is_of_clusters and change is not null
order by item_code, to_year, country_code;

insert into krafty_internal.successive_year_changes by name
select
    item_code, from_year, to_year,
    unnest(krafty_internal.summary(
        from_cluster_id, to_cluster_id, change, verdict, amount_redirected, compared, seen, unseen
    ))
from judged
where is_of_clusters and change is not null
group by item_code, from_year, to_year
order by item_code, to_year;

insert into krafty_internal.successive_cluster_changes by name
with to_compare as materialized (
    select list(successive_pairs order by item_code, to_year)
    from successive_pairs
    where is_of_clusters
)

from krafty_internal.cluster_events((from to_compare))
order by all;
