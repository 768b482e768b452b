-- One row per item, year and cluster, those with the most trade first.
with totals as (
    select
        item_code,
        year,
        cluster_id,
        round(sum(case side when 'export' then amount else 0 end), 6) as export_amount,
        round(sum(case side when 'import' then amount else 0 end), 6) as import_amount,
        round(sum(case side when 'export' then unobserved_amount else 0 end), 6) as export_missing,
        round(sum(case side when 'import' then unobserved_amount else 0 end), 6) as import_missing,
        round(sum(amount + held_amount), 3) as size
    from krafty_internal.trader_sides
    join krafty_internal.fit_countries using (item_code, year, country_code)
    where item_code in (select unnest($items))
    group by all
)

select
    item_code,
    year,
    cluster_id as id,
    cluster_name as name,
    typical_country_code as typical,
    round(stability, 3) as stability,
    export_amount,
    import_amount,
    export_missing,
    import_missing,
    krafty_internal.is_short(export_amount, export_missing) as export_is_short,
    krafty_internal.is_short(import_amount, import_missing) as import_is_short,
    -- The eye tells about eight colours apart on a map.
    row_number() over (partition by item_code, year order by size desc, id) <= 8 as is_main
from krafty_internal.fit_clusters
left join totals using (item_code, year, cluster_id)
where item_code in (select unnest($items))
order by item_code, year, size desc, id;
