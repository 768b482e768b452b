-- One row per analysed item.
create or replace view analyses as
with judged as (
    select
        settings.*,
        case
            when settings.failure is not null then settings.failure
            when settings.source_checksum is distinct from held.checksum
                or settings.reading_options is distinct from held.reading_options
                then 'Newer data was loaded after this item was clustered.'
        end as stale_reason
    from krafty_internal.item_settings as settings
    left join krafty_internal.current_source as held on true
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
    end as stale_reason
from judged
join krafty_internal.item_measures as measures using (item_code);
