-- One row per comparison and country: its change of cluster, the verdict on that, and the reason.
-- `changes` names side_changes' rows for the comparisons.
--
-- A move is confirmed if a material part of the country's own trade changed, and stayed changed
-- over the surrounding years. It is pending if that is so as far as the years go.
create or replace macro krafty_internal.judge_countries(comparisons, changes) as table
with given as (from query_table(comparisons)), given_changes as (from query_table(changes))

-- DuckDB 1.2 doesn't see `materialized` in a macro that a later version stored, and would plan
-- every use of each step anew, for minutes. It does see it in text that it parses itself.
from query($$
with compared as materialized (from given), sides as materialized (from given_changes),

members as materialized (
    from krafty_internal.memberships('compared')
),

at_once as materialized (
    select weighed.*, to_year, change, 'Its' as subject, '' as span
    from krafty_internal.weigh_changes('sides') as weighed
    join members using (comparison, country_code)
    join compared using (comparison)
),

candidates as (
    from at_once where change <> 'stayed' and is_material
),

surroundings as materialized (
    from krafty_internal.surrounding_years('compared', 'candidates')
),

later_changes as materialized (
    select later.*
    from krafty_internal.side_changes('surroundings') as later
    join surroundings using (comparison)
    where list_contains(only_codes, country_code)
),

in_hindsight as (
    select
        weighed.* replace (judged_comparison as comparison),
        to_years[-1] as to_year,
        is_complete,
        'Its' as subject,
        format(
            ', in yearly means of {} and {}',
            krafty_internal.year_span(from_years), krafty_internal.year_span(to_years)
        ) as span
    from krafty_internal.weigh_changes('later_changes') as weighed
    join surroundings using (comparison)
    qualify row_number() over (
        partition by judged_comparison, country_code
        order by is_material desc, is_complete = is_material desc
    ) = 1
),

worth_words as (
    from at_once where is_notable or change <> 'stayed' and seen > 0
),

judged as (
    select
        members.*,
        at_once.* exclude (comparison, country_code, change, to_year, side, amount_changed),
        case when at_once.is_notable then worded.description end as trade_change,
        case
            when members.change = 'stayed' then null
            when succession is not null then 'confirmed'
            when lasting.is_material and is_complete then 'confirmed'
            when lasting.is_material then 'pending'
            when coalesce(lasting.is_hidden, at_once.is_material or at_once.is_hidden, true)
                then 'reporting_gap'
            else 'uncertain'
        end as verdict,
        case
            when verdict is null then null
            when succession is not null then 'succession'
            when lasting.is_material
                then lasting.side || case lasting.kind when 'switch' then '_partners' else '_size' end
        end as cause,
        case
            when verdict is null then null
            when succession is not null then succession
            when lasting.is_material then concat_ws(' ', lasting.description, lasting.silence)
            when verdict = 'reporting_gap' then concat_ws(
                ' ',
                coalesce(
                    lasting.main_silence,
                    at_once.main_silence,
                    'Its figures for these years can''t be compared.'
                ),
                worded.description
            )
            else concat_ws(
                ' ',
                case
                    when at_once.is_material then 'Too little of the change holds over the years.'
                    when at_once.is_large_for_it then 'The change is too small to count.'
                    else 'Too little of its own trade changed.'
                end,
                worded.description
            )
        end as reason,
        case when verdict is not null then
            case when lasting.is_material then lasting.side else worded.side end
        end as side,
        case when verdict is not null then
            case when lasting.is_material then lasting.main_route else worded.main_route end
        end['partner_code'] as partner_code,
        case when lasting.is_material then lasting.amount_changed end as amount_changed
    from members
    left join at_once using (comparison, country_code)
    left join krafty_internal.describe_changes('worth_words') as worded
        using (comparison, country_code)
    left join krafty_internal.describe_changes('in_hindsight') as lasting
        using (comparison, country_code)
    left join krafty_internal.describe_successions('compared') using (comparison, country_code)
)

select
    item_code,
    from_year,
    to_year,
    country_code,
    from_cluster_id,
    to_cluster_id,
    change,
    verdict,
    cause,
    reason,
    trade_change,
    redirected / nullif(compared, 0) as partner_shift,
    coalesce(redirected, 0) as amount_redirected,
    coalesce(unseen / nullif(seen + unseen, 0), 0) as unobserved_share,
    coalesce(world_share, 0) as world_share,
    case verdict when 'confirmed' then true when 'uncertain' then false end as is_lasting,
    side,
    partner_code,
    amount_changed,
    compared,
    seen,
    unseen
from judged
join compared using (comparison)
$$);
