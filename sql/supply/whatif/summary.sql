-- One row: what `krafty whatif` says above its tables, from the rows of supply_loss in `losses`.
select
    count(*) as n_importers,
    any_value(cluster_item) as cluster_item,
    [
        sentence for sentence in [
            'importers lose ' || krafty_internal.quantity(sum(direct_loss), 't') || '.',
            any_value(silence),
            case
                when count(supply) = 0 then 'The warehouse has no production of it for that year, so '
                    || 'shares are of imports only. `krafty refresh --production FILE` loads it.'
                when count(missing_items) = count(*) then 'For want of trade or production, shares '
                    || 'of supply leave out: '
                    || rtrim(arg_min(missing_items, (len(missing_items), missing_items)), '.') || '.'
            end,
            'This is exposure at that year''s trade, before stocks and prices respond.'
        ]
        if sentence is not null
    ] as findings
from temp.losses;
