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
with judged_years as materialized (from given), sides as materialized (from given_changes),

countries as materialized (
    select *, 'Its' as subject, '' as span
    from krafty_internal.memberships('judged_years')
    join judged_years using (comparison)
    left join krafty_internal.weigh_changes('sides') using (comparison, country_code)
),

worth_words as (from countries where is_notable or change <> 'stayed' and seen > 0),

candidates as (from countries where is_material and change <> 'stayed'),

surroundings as materialized (from krafty_internal.surrounding_years('candidates')),

later_changes as materialized (
    select later.*
    from krafty_internal.side_changes('surroundings') as later
    join surroundings using (comparison)
    where list_contains(only_codes, country_code)
),

in_hindsight as (
    select * replace (judged_comparison as comparison), 'Its' as subject
    from krafty_internal.weigh_changes('later_changes')
    join surroundings using (comparison)
    qualify row_number() over (
        partition by judged_comparison, country_code
        order by is_material desc, is_complete = is_material desc
    ) = 1
)

select
    own.item_code,
    own.from_year,
    own.to_year,
    country_code,
    own.from_cluster_id,
    own.to_cluster_id,
    own.change,
    case
        when own.change = 'stayed' then null
        when succession is not null or lasting.is_material and is_complete then 'confirmed'
        when lasting.is_material then 'pending'
        when coalesce(lasting.is_hidden, own.is_material or own.is_hidden, true)
            then 'reporting_gap'
        else 'uncertain'
    end as verdict,
    case
        when succession is not null and own.change <> 'stayed' then 'succession'
        when lasting.is_material
            then lasting.side || case lasting.kind when 'switch' then '_partners' else '_size' end
    end as cause,
    case
        when cause = 'succession' then succession
        when lasting.is_material then concat_ws(' ', lasting.description, lasting.silence)
        when verdict is not null then concat_ws(' ', case
            when verdict = 'reporting_gap' then coalesce(
                lasting.main_silence, own.main_silence, 'Its years can''t be compared.'
            )
            when own.is_material then 'Too little of the change holds over the years.'
            when own.is_large_for_it then 'The change is too small to count.'
            else 'Too little of its own trade changed.'
        end, worded.description)
    end as reason,
    case when own.is_notable then worded.description end as trade_change,
    own.redirected / nullif(own.compared, 0) as partner_shift,
    coalesce(own.redirected, 0) as amount_redirected,
    coalesce(own.unseen / nullif(own.seen + own.unseen, 0), 0) as unobserved_share,
    coalesce(own.world_share, 0) as world_share,
    case verdict when 'confirmed' then true when 'uncertain' then false end as is_lasting,
    case when lasting.is_material then lasting.side else worded.side end as side,
    case when lasting.is_material then lasting.main_route else worded.main_route end['partner_code']
        as partner_code,
    case when lasting.is_material then lasting.amount_changed end as amount_changed,
    own.compared,
    own.seen,
    own.unseen
from countries as own
left join krafty_internal.describe_changes('worth_words') as worded using (comparison, country_code)
left join krafty_internal.describe_changes('in_hindsight') as lasting
    using (comparison, country_code)
left join krafty_internal.describe_successions('judged_years') using (comparison, country_code)
$$);
