-- A sentence on the others in a mover's new and old cluster, from a figure in words for each.
-- Either is null if the mover was alone there.
create or replace macro krafty_internal.describe_company(subject, in_new, in_old) as
subject || nullif(concat_ws(
    ', and',
    ' is ' || in_new || ' in the rest of its new cluster',
    ' was ' || in_old || ' in the old cluster'
), '') || '.';
