-- An amount in words, as the reports write it: 531,000 t, 15.2 million t, $2.5 billion.
create or replace macro krafty_internal.quantity(amount, unit) as
case when unit = 'USD' then '$' else '' end
|| case
    when amount >= 999.5e9 then format('{:g} trillion', krafty_internal.rounded(amount) / 1e12)
    when amount >= 999.5e6 then format('{:g} billion', krafty_internal.rounded(amount) / 1e9)
    when amount >= 999.5e3 then format('{:g} million', krafty_internal.rounded(amount) / 1e6)
    when amount >= 100 then format('{:,}', krafty_internal.rounded(amount)::bigint)
    else rtrim(rtrim(format('{:.9f}', krafty_internal.rounded(amount)), '0'), '.')
end
|| case when unit = 'USD' then '' else ' ' || unit end;
