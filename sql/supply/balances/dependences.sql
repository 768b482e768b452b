-- One row per year, country and analysed item of which it is a net importer, if production is
-- known. Items rank by the worth of their net imports, times the share of supply that these are.
create or replace view krafty_internal.dependences as
with items as materialized (
    select coalesce(list(item_code), []) as codes
    from krafty_internal.supply_members
    where is_settled and item_code = member_code
        and crop_code in (select item_code from krafty_internal.production)
        -- Beside all rice, milled rice would say the same again.
        and item_code not in (
            select unnest(part_codes)
            from krafty_internal.item_totals
            where total_code in (select item_code from krafty_internal.settled_items)
        )
)

select
    year,
    country_code,
    row_number() over (
        partition by year, country_code
        order by
            (imports - exports) * import_dependence * coalesce(usd_per_unit, usd_per_tonne) desc,
            item_code
    ) as rank,
    item_code,
    import_dependence
from krafty_internal.supply_balances((from items))
join krafty_internal.settled_years using (item_code, year)
cross join krafty_internal.limits
where import_dependence > 0;
