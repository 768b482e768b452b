-- One row per analysed item.
create or replace view analyses as
-- A group is held with any of its members, and retired with the last of them.
with members as (
    select
        item_code,
        min('Held until `krafty accept`. ' || item || ': ' || held.reason) as hold_reason,
        bool_or(has_tonnes or has_value or has_head_count or catalogue.other_unit is not null)
            as is_in_source
    from krafty_internal.item_members
    join (select item_code as member_code, * exclude (item_code) from krafty_internal.catalogue)
        as catalogue using (member_code)
    left join (select item_code as member_code, reason from krafty_internal.held_items)
        as held using (member_code)
    group by item_code
),

judged as (
    select
        settings.*,
        hold_reason is not null as is_held,
        not is_held and is_in_source is false as is_retired,
        case
            when is_held then hold_reason
            when is_retired then null
            when settings.failure is not null then settings.failure
            when settings.source_checksum is distinct from source.checksum
                or settings.reading_options is distinct from source.reading_options
                then 'Newer data was loaded after this item was clustered.'
        end as stale_reason
    from krafty_internal.item_settings as settings
    left join members using (item_code)
    left join krafty_internal.current_source as source on true
)

select
    item_code,
    measures.item,
    measures.measure,
    measures.unit,
    judged.reported_by,
    judged.recipe,
    judged.k,
    judged.seed,
    judged.years,
    judged.run_id,
    judged.stale_reason is not null as is_stale,
    judged.stale_reason || case
        when not measures.is_settled and item_code in (select item_code from krafty_internal.fit_years)
            then ' Until it is refreshed, its clusters have no amounts, partners, exposure or shocks.'
        else ''
    end as stale_reason,
    judged.is_held,
    judged.is_retired
from judged
join krafty_internal.item_measures as measures using (item_code);
