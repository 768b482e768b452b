-- One row per country and side, between any two years of an item, the largest first.
select
    country_code,
    side,
    coalesce(columns('^(from|to)_(comparable_|unobserved_)?(amount|world_share)$'), 0) as '\0',
    greatest(traders.from_unobserved_amount, traders.to_unobserved_amount)
        / greatest(traders.from_amount, traders.to_amount) as hidden_share,
    coalesce(partner_shift, 0) as partner_shift,
    coalesce(greatest(traders.from_world_share, traders.to_world_share), 0) as size,
    coalesce(traders.to_comparable_world_share - traders.from_comparable_world_share, 0)
        as share_gain,
    amount_redirected,
    top_unobserved_partner_code,
    from_has_reported,
    to_has_reported,
    has_state_changed
from compare_trade($item, $from_year, $to_year) as traders
order by size desc, country_code, side;
