-- One row per comparison whose next year has clusters, and country that moved, entered or left:
-- whether that still held. A move held unless the country was back with its old cluster.
create or replace macro krafty_internal.lasting_changes(pairs) as table
with sequels as materialized (
    select list(
        {'of_pair': pair, 'item_code': item_code, 'from_year': from_year, 'to_year': year}
        order by pair
    )
    from krafty_internal.pair_list(pairs)
    join krafty_internal.fit_years using (item_code)
    where year = to_year + 1
)

select
    of_pair as pair,
    early.country_code,
    case early.change
        when 'moved' then late.change <> 'stayed'
        else late.change is not distinct from early.change
    end as is_lasting
from krafty_internal.pair_list((from sequels)) as sequel
join krafty_internal.country_moves(pairs) as early on early.pair = of_pair
left join krafty_internal.country_moves((from sequels)) as late
    on late.pair = sequel.pair and late.country_code = early.country_code
where early.change <> 'stayed';
