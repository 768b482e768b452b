-- One row per pair of years, territory and side: side_changes' columns and what they amount to.
-- The arguments name relations like the results of country_moves, pair_partners and side_crossings.
create or replace macro krafty_internal.side_findings(moves, partners, crossings) as table
with limits as (
    select
        -- Noise of 10% on every route shifts about 0.02 of a country's trade, and at most 0.1.
        0.15 as least_shift,
        -- Halving or doubling: less is an ordinary year near a boundary drawn by size.
        2 as least_size_ratio,
        -- A boundary lies about halfway between two clusters, and most members well inside it.
        0.2 as least_progress,
        -- Closer than this, the old and new cluster are one group with much the same partners.
        0.3 as least_separation,
        -- A side counts if it is this much of the country's trade, or of the world's.
        0.1 as least_own_share,
        0.005 as least_world_share
),

scaled as (
    select
        *,
        from_comparable + unobserved as from_held,
        to_comparable + unobserved as to_held,
        greatest(from_published, to_published) as size,
        sum(from_held::decimal(38, 9)) over world::double as from_world,
        sum(to_held::decimal(38, 9)) over world::double as to_world,
        size / sum(size) over (partition by from_year, to_year, country_code) as own_share
    from krafty_internal.side_changes(partners)
    window world as (partition by from_year, to_year, side)
),

tested as (
    select
        scaled.*,
        change,
        case side when 'export' then from_export_bloc else from_import_bloc end is not null
            and from_published > 0 as was_in_bloc,
        case side when 'export' then to_export_bloc else to_import_bloc end is not null
            and to_published > 0 as is_in_bloc,
        own_share >= least_own_share
            or size >= least_world_share * greatest(from_world, to_world) as is_weighty,
        coalesce(partner_shift >= least_shift, false) as has_shifted,
        to_held >= least_size_ratio * from_held and to_held / to_world > from_held / from_world
            as has_grown,
        from_held >= least_size_ratio * to_held and to_held / to_world < from_held / from_world
            as has_shrunk,
        coalesce(separation >= least_separation, false) as has_crossed,
        travel >= least_progress * separation as has_travelled,
        artefact >= least_shift * size as is_distorted
    from scaled
    cross join limits
    join query_table(moves) using (from_year, to_year, country_code)
    left join query_table(crossings) using (from_year, to_year, country_code, side)
)

select
    *,
    is_weighty and (has_shifted or has_grown or has_shrunk) as has_changed,
    case
        when not (is_weighty and has_crossed) then null
        -- With a partner out of sight, trade that seems to start or stop may have switched to it.
        when is_in_bloc <> was_in_bloc
            and case when is_in_bloc then has_grown else has_shrunk end
            then case when not is_distorted then side || '_size' end
        -- When its main side changed bloc too, new partners on the lesser side explain little.
        when own_share < 0.5 and bool_and(has_crossed) over both_sides then null
        when has_shifted and has_travelled then side || '_partners'
    end as cause,
    is_weighty and is_distorted and (has_crossed or 2 * artefact > size) as is_gap
from tested
window both_sides as (partition by from_year, to_year, country_code);
