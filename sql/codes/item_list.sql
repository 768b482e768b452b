-- One row per item or group in $1, and how far it is analysed. Groups come first.
with spans as (
    select item_code, min(year) as first_year, max(year) as last_year, count(*) as n_years
    from krafty_internal.fit_years
    group by item_code
),

sizes as (
    select group_code as item_code, any_value(group_name) as item, count(*) as n_members
    from item_groups
    group by group_code
)

select
    item_code,
    coalesce(cpc_code, '') as cpc_code,
    coalesce(catalogue.item, sizes.item) as item,
    concat_ws(
        ', ',
        case when item_code >= 1000000 then settled_items.unit end,
        case when has_tonnes then 't' end,
        case when has_value then 'USD' end,
        case when has_head_count then 'head' end,
        other_unit,
        'group of ' || n_members
    ) as units,
    case
        when n_years is null then ''
        when n_years = 1 then first_year::varchar
        when n_years = last_year - first_year + 1 then first_year || '-' || last_year
        else n_years || ' years of ' || first_year || '-' || last_year
    end as clustered
from krafty_internal.catalogue
full join sizes using (item_code)
left join krafty_internal.settled_items using (item_code)
left join spans using (item_code)
where list_contains($1::integer[], item_code)
order by n_members is null, 3, item_code;
