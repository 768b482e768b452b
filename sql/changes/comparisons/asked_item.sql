-- One row: the code of the analysed item that a code or name means. Anything else is an error.
create or replace macro krafty_internal.asked_item(for_item) as table
with named as (
    select
        list(item_code order by item_code) filter (is_analysed) as analysed,
        string_agg(item_code || ' ' || item, '; ' order by item_code) filter (is_analysed)
            as choices,
        min(item_code) as known_code
    from (
        select *, item_code in (select item_code from krafty_internal.fit_years) as is_analysed
        from krafty_internal.item_names
        join krafty_internal.catalogue using (item_code)
        where name = lower(trim(for_item::varchar))
    )
)

select
    case
        when len(analysed) = 1 then analysed[1]
        -- FAO's code wins over a CPC code that is written the same.
        when list_contains(analysed, try_cast(for_item as integer))
            then try_cast(for_item as integer)
        when len(analysed) > 1
            then error(for_item || ' fits several items; give one by its code: ' || choices)
        when coalesce(known_code, try_cast(for_item as integer)) is not null then error(format(
            'Item {} has no clusters. Add it with: krafty refresh --item {}',
            for_item::varchar, coalesce(known_code, try_cast(for_item as integer))
        ))
        else error(format(
            'No analysed item is called {}. The table analyses lists their codes and names.',
            coalesce(for_item::varchar, 'null')
        ))
    end as item_code
from named;
