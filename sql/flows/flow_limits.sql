-- One row: the thresholds by which flows are settled, each with its reason.
create or replace view krafty_internal.flow_limits as
select
    -- A silent reporter's routes are held this long. Three in four silences that end do so sooner.
    3 as hold_years,
    -- The past that a year is judged by. An item withheld for longer is taken to have ended.
    5 as recent_years,
    -- The exporter's figure is taken when its reports differ from its partners' by this much less
    -- than the importer's do. Importers know origins better than exporters know destinations.
    0.05 as reliability_margin,
    -- A reporter's record starts from this many average reports, so that a few can't decide it.
    3 as reliability_prior,
    -- A large trader's total that falls this many times over is withheld, not banned. India's ban
    -- on wheat cut its exports 42-fold; Australia's confidential sugar fell 440-fold.
    300 as unbelievable_fall,
    -- A country that trades this many times its recent best is suspect, given a second sign.
    20 as unbelievable_rise,
    -- Among smaller shares of a reporter's trade, one route ends as another begins by chance.
    0.01 as misbooked_share,
    -- Figures within this factor of each other tell the same story.
    2 as agreement_factor;
