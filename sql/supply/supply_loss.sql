-- One row per importer that would lose something if the suppliers exported none of the items.
create or replace macro supply_loss(for_item, in_year, suppliers) as table
with items as materialized (
    from krafty_internal.asked_supply(for_item, in_year)
),

stopped as materialized (
    select
        coalesce(list(country_code), error('Name at least one supplier.')) as codes,
        list(country_code) filter (is_named) as named
    from krafty_internal.asked_suppliers(suppliers)
),

silence as materialized (
    select krafty_internal.sentence(
        'Exports of '
        || nullif(krafty_internal.listed(
            list(krafty_internal.with_article(short_name) order by short_name)
        ), '')
        || ' are unreported that year, so buyers'' reports and recent routes stand in'
    ) as silence
    from krafty_internal.silent_suppliers(
        (from items), in_year, (select codes from stopped), (select named from stopped)
    )
),

marked as materialized (
    select *, case when list_contains(codes, exporter_code) then 1 end as mark
    from krafty_internal.inflows((from items), in_year)
    cross join stopped
),

losses as (
    select
        country_code,
        coalesce(sum(imports) filter (is_lost), 0) as lost_imports,
        sum(supply * is_lost::integer) as lost_supply,
        coalesce(sum(carried) filter (is_lost), 0) as carried_loss,
        coalesce(sum(unobserved) filter (is_lost), 0) as unobserved_loss,
        sum(imports) as all_imports,
        sum(supply) as all_supply,
        coalesce(list(distinct crop_code) filter (supply is not null), []) as known_codes,
        -- Its routes from them have been out of sight for too long to be held.
        lost_imports = 0 and unobserved_loss > 0 as is_unknown
    from (select *, len(marks) > 0 as is_lost from krafty_internal.split_supply('marked', 1e-10))
    where country_code not in (select unnest(codes) from stopped)
    group by country_code
),

-- Clusters belong to one item: the most traded of those that were asked for and are analysed.
clustered_item as (
    select arg_max(item_code, (world_amount, item_code)) as item_code
    from krafty_internal.settled_years
    semi join krafty_internal.fit_years using (item_code, year)
    where year = try_cast(in_year as integer) and item_code in (
        select unnest([item_code, member_code])
        from krafty_internal.supply_members
        where list_contains((from items), item_code)
    )
),

memberships as (
    select country_code, item as cluster_item, cluster_name
    from krafty_internal.fit_countries
    join clustered_item using (item_code)
    join krafty_internal.fit_clusters using (item_code, year, cluster_id)
    join krafty_internal.catalogue using (item_code)
    where year = try_cast(in_year as integer)
),

replacements as (
    select country_code, list(short_name order by weight desc, supplier_code)[:3] as names
    from (
        select country_code, supplier_code, sum(weight) as weight
        from krafty_internal.past_suppliers((from items), in_year)
        where supplier_code not in (select unnest(codes) from stopped)
        group by all
    )
    join (select country_code as supplier_code, short_name from krafty_internal.areas)
        using (supplier_code)
    group by country_code
),

crop_names as (
    select list({'code': crop_code, 'name': crop} order by crop_code) as crops
    from krafty_internal.named_crops
    where list_contains((from items), item_code)
)

select
    country_code,
    iso3,
    country,
    cluster_name,
    case when not is_unknown then lost_imports end as direct_loss,
    case when not is_unknown then lost_supply end as traced_loss,
    direct_loss / nullif(all_imports, 0) as share_of_imports,
    traced_loss / nullif(all_supply, 0) as share_of_supply,
    array_to_string(names, ', ') as likely_replacements,
    all_imports as imports,
    all_supply as supply,
    carried_loss,
    unobserved_loss,
    silence,
    krafty_internal.missing_crops(crops, known_codes) as missing_items,
    cluster_item,
    -- All of its members count, whether they lose or not.
    case when cluster_name is not null then sum(all_supply) over (partition by cluster_name) end
        as cluster_supply,
    short_name
from losses
join krafty_internal.areas using (country_code)
left join memberships using (country_code)
left join replacements using (country_code)
cross join silence
cross join crop_names
qualify lost_imports > 0 or unobserved_loss > 0 or share_of_supply > 1e-6
order by
    share_of_supply desc nulls last, share_of_imports desc nulls last, unobserved_loss desc,
    country_code;
