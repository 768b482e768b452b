-- One row: the codes of the items or groups that one name or code, or a list of them, stands for.
-- It is an error if one is unknown or has no tonnes in the year, or if two share a crop.
create or replace macro krafty_internal.asked_supply(for_items, in_year) as table
with names as (
    from krafty_internal.item_names
    union all
    select item_code, unnest([name, item_code::varchar]) from krafty_internal.item_aliases
),

candidates as (
    select typed, item_code, item, member_code, crop_code, is_settled
    from (select distinct unnest([for_items], recursive := true) as typed)
    left join (from names join krafty_internal.supply_members using (item_code))
        on name = lower(trim(typed::varchar))
    -- FAO's code wins over a CPC code that is written the same, and an item over a group.
    qualify rank() over (partition by typed order by name <> item_code::varchar, item_code) = 1
),

traded as (
    select item_code as member_code, true as is_settled
    from krafty_internal.settled_years
    where year = try_cast(in_year as integer)
    union
    select item_code, false
    from krafty_internal.published_flows
    where year = try_cast(in_year as integer)
),

members as (
    select *, bool_or(is_traded) over (partition by item_code) is true as has_trade
    from candidates
    left join (select *, true as is_traded from traded) using (member_code, is_settled)
),

-- Why a name that means something has no supply.
refusals as (
    select
        coalesce(item, group_name) || case
            when item_code in (select item_code from krafty_internal.merged_countries)
                then ' has countries merged, and a bloc has no harvest of its own. '
                    || 'Ask about the plain item, and name the bloc as the supplier.'
            else ' has no trade in tonnes in this warehouse.'
        end as refusal
    from (select typed from candidates where item_code is null)
    join names on name = lower(trim(typed::varchar))
    left join krafty_internal.catalogue using (item_code)
    left join (
        select group_code as item_code, name as group_name from krafty_internal.bundled_item_groups
    ) using (item_code)
)

select
    case
        when count(*) = 0 then error('Name at least one item.')
        when bool_or(item_code is null) then error(coalesce(
            (select min(refusal) from refusals),
            'No item or group is called '
                || coalesce(min(typed::varchar) filter (item_code is null), 'null')
                || '. The table domestic_supply lists them.'
        ))
        when not bool_and(has_trade) then error(format(
            '{} has no trade in {}. The source''s years run from {}.',
            min(item) filter (not has_trade),
            coalesce(in_year::varchar, 'null'),
            (select min(year) || ' to ' || max(year) from krafty_internal.source_years)
        ))
        when count(distinct crop_code) < count(distinct (item_code, crop_code))
            then error('These items overlap, so some trade would count twice. Name each only once.')
        else list(distinct item_code)
    end as item_codes
from members;
