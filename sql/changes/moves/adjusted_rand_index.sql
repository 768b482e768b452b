-- Hubert and Arabie's index, from the numbers of pairs together in both labellings, in each, and
-- in all. Identical labellings give 1 even where chance would too.
create or replace macro krafty_internal.adjusted_rand_index(in_both, in_from, in_to, possible) as
case
    when in_both = in_from and in_both = in_to and possible > 0 then 1
    else 2 * (in_both * possible - in_from * in_to)
        / nullif((in_from + in_to) * possible - 2 * in_from * in_to, 0)
end;
