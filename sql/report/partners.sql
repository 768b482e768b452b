-- One row per year, cluster, side and main partner of an item.
select year, cluster_id, side, partner_code, share
from cluster_partners
where item_code = $item and rank <= 3 and (rank = 1 or share >= 0.05)
order by year, cluster_id, side, rank;
