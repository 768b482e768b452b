-- Judges and stores the changes of cluster between successive analysed years.
create or replace temp table judged as
with analysed as (from successive where is_of_clusters)

from krafty_internal.judge_countries('analysed', 'successive_changes');

insert into krafty_internal.successive_country_changes by name
select * exclude (compared, seen, unseen) from judged order by item_code, to_year, country_code;

insert into krafty_internal.successive_year_changes by name
select
    item_code, from_year, to_year,
    unnest(krafty_internal.summary(
        from_cluster_id, to_cluster_id, change, verdict, amount_redirected, compared, seen, unseen
    ))
from judged
group by item_code, from_year, to_year
order by item_code, to_year;

drop table judged;
