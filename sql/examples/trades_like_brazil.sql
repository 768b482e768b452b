-- Who trades like Brazil in both chicken and wheat? Counts the years since 2010 in its cluster.
select
    peer.country,
    count(*) filter (item_code = 1058) as chicken_years,
    count(*) filter (item_code = 15) as wheat_years
from cluster_assignments as brazil
join cluster_assignments as peer using (item_code, year, cluster_id)
where brazil.iso3 = 'BRA' and peer.country_code <> brazil.country_code and year >= 2010
group by peer.country
having chicken_years > 0 and wheat_years > 0
order by least(chicken_years, wheat_years) desc, peer.country;
