-- Whose wheat figures mislead between 2010 and 2023, because someone didn't report?
select
    country,
    side,
    round(from_amount) as published_2010,
    round(to_amount) as published_2023,
    round(unobserved_share, 2) as unobserved_share,
    top_unobserved_partner
from compare_trade(15, 2010, 2023)
where unobserved_share > 0.25
order by from_unobserved_amount + to_unobserved_amount desc, country, side
limit 15;
