-- One row: what `krafty whatif` says above its tables, from the rows of supply_loss in `losses`.
select
    count(*) as n_importers,
    any_value(cluster_item) as cluster_item,
    concat_ws(
        ' ',
        coalesce(
            'importers lose ' || krafty_internal.quantity(sum(direct_loss), 't') || '.',
            'the loss is unknown.'
        ),
        any_value(silence),
        'Routes unseen for too long to count last carried '
            || krafty_internal.quantity(nullif(sum(unobserved_loss), 0), 't') || '.',
        case
            when count(supply) = 0 then 'The warehouse has no production of it for that year, so '
                || 'shares are of imports only. `krafty refresh --production FILE` loads it.'
            when count(missing_items) = count(*) then 'For want of trade or production, shares of '
                || 'supply leave out: '
                || rtrim(arg_min(missing_items, (len(missing_items), missing_items)), '.') || '.'
        end,
        'This is exposure at that year''s trade, before stocks and prices respond.'
    ) as findings
from temp.losses;
