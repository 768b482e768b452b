-- The rows of supply_loss in `losses`, in words.
select
    short_name as importer,
    coalesce(krafty_internal.percent(share_of_supply), 'unknown') as "of supply",
    coalesce(krafty_internal.percent(share_of_imports), 'unknown') as "of imports",
    coalesce(krafty_internal.quantity(direct_loss, 't'), 'unknown') as "direct loss",
    coalesce(krafty_internal.quantity(traced_loss, 't'), 'unknown') as "traced loss",
    coalesce(likely_replacements, '') as "likely replacements"
from temp.losses;
