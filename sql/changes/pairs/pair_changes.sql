-- One row per comparison, territory and side: how its trade changed, like for like.
create or replace macro krafty_internal.pair_changes(pairs) as table
with territories as (
    select
        pair,
        country_code as partner_code,
        name || case when last_year < to_year then ' with its successors' else '' end as partner
    from krafty_internal.pair_list(pairs)
    cross join (
        select *, krafty_internal.with_article(short_name) as name from krafty_internal.areas
    )
),

partners as (
    select
        *,
        to_amount - from_amount as gain,
        to_share - coalesce(from_share, 0) as shift,
        greatest(from_amount, to_amount) >= sharp_ratio * least(from_amount, to_amount) as is_sharp,
        struct_pack("by" := gain, partner_code, partner, was := from_amount, now := to_amount)
            as route,
        -- After a collapse, the shares of what little is left say nothing.
        shift <= -notable_share
            or shift >= notable_share and to_amount >= notable_share * from_total as is_notable
    from krafty_internal.pair_partners(pairs)
    join territories using (pair, partner_code)
    cross join krafty_internal.limits
)

select
    pair,
    country_code,
    side,
    from_total,
    to_total,
    -- What was gained with some partners, or lost with others, whichever is more.
    (krafty_internal.exact_sum(abs(gain)) + abs(to_total - from_total)) / 2 as amount_changed,
    greatest(
        krafty_internal.exact_sum(case when is_sharp and gain > 0 then gain else 0 end),
        krafty_internal.exact_sum(case when is_sharp and gain < 0 then -gain else 0 end)
    ) as sharp_change,
    round(krafty_internal.exact_sum(abs(to_share - from_share)) / 2, 6) as partner_shift,
    max(route) filter (gain > 0) as gainer,
    min(route) filter (gain < 0) as loser,
    list({
        'by': shift,
        'partner_code': partner_code,
        'partner': partner,
        'was': coalesce(from_share, 0),
        'now': to_share
    }) filter (is_notable) as shifts,
    krafty_internal.exact_sum(artefact) as artefact,
    krafty_internal.exact_sum(unobserved) as uncompared,
    arg_max(partner_code, (unobserved, -partner_code)) filter (unobserved > 0)
        as top_unobserved_partner_code
from partners
group by pair, country_code, side, from_total, to_total;
