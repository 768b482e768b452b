-- One row per item or group that is analysed in tonnes, year, and country for which the production
-- of every member is known.
create or replace view krafty_internal.analysed_production as
select members.item_code, year, country_code, krafty_internal.exact_sum(tonnes) as produced
from (
    select *, count(*) over (partition by item_code) as n_members
    from krafty_internal.item_members
    semi join (from krafty_internal.settled_items where figure = 'tonnes') using (item_code)
) as members
join krafty_internal.production on production.item_code = member_code
group by members.item_code, year, country_code, n_members
having count(*) = n_members;
