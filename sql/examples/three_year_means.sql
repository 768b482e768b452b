-- Whose wheat exports grew most between the means of 2008-2010 and 2018-2020?
select
    short_name,
    round(from_amount) as yearly_tonnes_before,
    round(to_amount) as yearly_tonnes_after,
    to_cluster_name,
    silence
from compare_periods('wheat', 2008, 2010, 2018, 2020)
where side = 'export'
order by comparable_change desc nulls last, short_name
limit 10;
