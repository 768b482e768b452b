-- A cluster without members or without a description, one whose typical country isn't a member,
-- or an id or name used twice in a year.
with members as (
    select item_code, year, cluster_id, list(country_code) as member_codes
    from krafty_internal.fit_countries
    group by all
)

select item_code, year, cluster_id, cluster_name
from krafty_internal.fit_clusters
full join members using (item_code, year, cluster_id)
qualify list_contains(member_codes, typical_country_code) is not true
    or count(*) over (partition by item_code, year, cluster_id) > 1
    or count(*) over (partition by item_code, year, cluster_name) > 1;
