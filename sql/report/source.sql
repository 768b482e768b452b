-- One row: where the figures came from. When a file or the sample was got from FAO is not known.
select
    source as description,
    is_fao_data,
    lists_reports,
    is_release or kind = 'sample' as is_whole_world,
    release_date,
    case when kind = 'fao' then loaded_at::date end as accessed_on,
    checksum,
    (select source from krafty_internal.production_source) as production,
    (select checksum from krafty_internal.production_source) as production_checksum
from krafty_internal.current_source;
