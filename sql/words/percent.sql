-- A share in words, as the reports write it: 52%, 2.5%. Only nothing is 0%, and only all is 100%.
create or replace macro krafty_internal.percent(share) as
case
    when share > 0 and share < 0.0005 then 'under 0.1%'
    when share >= 0.995 and share < 0.99999 then 'over 99%'
    when share > 0 and share < 0.0995 then format('{:.1f}%', 100 * share::double)
    else format('{:.0f}%', 100 * share::double)
end;
