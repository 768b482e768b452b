-- One row per pair of years and country: its change, and the verdict on it.
create or replace macro krafty_internal.judge_countries(for_item, year_pairs) as table
select
    *,
    case when change <> 'stayed' then 'uncertain' end as verdict,
    null::varchar as cause,
    case when change <> 'stayed' then 'Not judged.' end as reason,
    0::double as partner_shift,
    0::double as amount_redirected,
    0::double as amount_compared,
    0::double as unobserved_share
from krafty_internal.country_moves(for_item, year_pairs);
