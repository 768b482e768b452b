-- Who trades like Brazil in chicken or wheat? Counts the years since 2010 in its cluster.
select
    peer.country,
    count(*) filter (item_code = 1058) as chicken_years,
    count(*) filter (item_code = 15) as wheat_years
from cluster_assignments as brazil
join cluster_assignments as peer using (item_code, year, cluster_id)
where brazil.iso3 = 'BRA' and peer.country_code <> brazil.country_code and year >= 2010
group by peer.country
having chicken_years + wheat_years > 0
order by chicken_years + wheat_years desc, peer.country;
