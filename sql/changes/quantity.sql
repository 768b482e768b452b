-- An amount in words, to three digits: 531,000 t.
create or replace macro krafty_internal.quantity(amount, unit) as
case
    when amount >= 100
        then format('{:,}', round(amount, 2 - floor(log10(amount))::integer)::bigint)
    else format('{:.3g}', amount)
end || ' ' || unit;
