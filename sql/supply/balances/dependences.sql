-- One row per year, country and analysed item of which it is a net importer, if production is
-- known. Items rank by the worth of their net imports, times the share of supply that these are.
create or replace view krafty_internal.dependences as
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
from krafty_internal.supply_balances
join krafty_internal.settled_years using (item_code, year)
semi join (from krafty_internal.settled_items where figure = 'tonnes') using (item_code)
-- Beside all rice, milled rice would say the same again.
anti join (
    select unnest(part_codes) as item_code
    from krafty_internal.item_totals
    where total_code in (select item_code from krafty_internal.settled_items)
) using (item_code)
cross join krafty_internal.limits
where item_code < 1000000 and import_dependence > 0;
