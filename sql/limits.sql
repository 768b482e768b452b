-- One row: every threshold of the warehouse's rules, each with its reason.
create or replace view krafty_internal.limits as
select
    -- Traders

    -- A large trader has this share of an item's world exports or imports: about a dozen do.
    0.02 as large_share,
    -- With fewer partners than this, a year without any may be chance.
    10 as min_partners;
