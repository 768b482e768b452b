-- Of the items listed (null: all), those that the source has, less the parts of a listed total.
create or replace macro krafty_internal.counted_members(listed_codes) as (
    with traded as (
        select list(item_code order by item_code) as codes
        from krafty_internal.catalogue
        where (has_tonnes or has_value or has_head_count or other_unit is not null)
            and coalesce(list_contains(listed_codes, item_code), true)
    )

    select coalesce(list(code order by code), [])
    from (select unnest(codes) as code, codes from traded)
    where not exists (
        from krafty_internal.item_totals
        where list_contains(codes, total_code) and list_contains(part_codes, code)
    )
    and not exists (
        from krafty_internal.catalogue
        where item_code = code and list_has_any(codes, within_codes)
    )
);
