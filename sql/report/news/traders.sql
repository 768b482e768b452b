-- One row per country and side. An amount that silence hides is null.
select
    short_name,
    side,
    from_amount,
    to_amount,
    coalesce(from_world_share, 0) as from_share,
    coalesce(to_world_share, 0) as to_share,
    coalesce(from_comparable_amount, 0) as from_like,
    coalesce(to_comparable_amount, 0) as to_like,
    coalesce(to_comparable_world_share - from_comparable_world_share, 0) as like_gain,
    unobserved_share,
    has_state_changed,
    is_likely_hub
from compare_trade($item, $earlier, $later)
order by country_code, side;
