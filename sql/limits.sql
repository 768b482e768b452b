-- One row: every threshold of the warehouse's rules, each with its reason.
create or replace view krafty_internal.limits as
select
    -- Traders

    -- A large trader has this share of an item's world exports or imports: about a dozen do.
    0.02 as large_share,
    -- With fewer partners than this, a year without any may be chance.
    10 as min_partners,
    -- A hub sells this share of the world's exports, and this much for each tonne that it buys.
    0.001 as hub_share,
    0.1 as hub_least_resold,
    2 as hub_most_resold,

    -- Flows

    -- The last year is provisional until it has this share of the fullest year's reporters.
    0.9 as complete_year_share,
    -- A silent reporter's routes are held this long. Three in four silences that end do so sooner.
    3 as hold_years,
    -- The past that a year is judged by. An item withheld for longer is taken to have ended.
    5 as recent_years,
    -- The exporter's figure is taken when its reports differ from its partners' by this much less
    -- than the importer's do. Importers know origins better than exporters know destinations.
    0.05 as reliability_margin,
    -- Trade is left out more often than it is invented, so the gap between two figures counts this
    -- much for the larger. Between equal reporters, the exporter wins from 1.25 times the importer.
    0.25 as omission_weight,
    -- A reporter's record starts from this many average reports, so that a few can't decide it.
    3 as reliability_prior,
    -- A large trader's total that falls this many times over is withheld, not banned. India's ban
    -- on wheat cut its exports 42-fold; Australia's confidential sugar fell 440-fold.
    300 as unbelievable_fall,
    -- A country that trades this many times its recent best is suspect, given a second sign.
    20 as unbelievable_rise,
    -- Among smaller shares of a reporter's trade, one route ends as another begins by chance.
    0.01 as misbooked_share,
    -- A partner for this many items doesn't come or go in one year but by a change of listing.
    50 as many_items,
    -- Figures within this factor of each other tell the same story.
    2 as agreement_factor,

    -- Changes

    -- A smaller share of a country's trade isn't worth a sentence.
    0.05 as notable_share,
    -- Amounts that differ from the recorded ones by more than this are called comparable.
    0.01 as same_figure_share,
    -- Where the source has no values: about the mean price of farm trade.
    1000 as usd_per_tonne,

    -- Shocks

    -- An ordinary year changes about this much of a trader's trade; noise of 10% changes less.
    0.15 as ordinary_change,
    -- The ranking stops at this share of an item's world trade, which leaves about a dozen a year.
    0.003 as shock_share,

    -- Moves

    -- A move is judged on so many years before it and from it on. Two bad harvests in a row are
    -- common, and three are not.
    3 as lasting_years,
    -- A material change is this share of the country's own trade, which noise of 10% never reaches.
    0.25 as own_share,
    -- It is also this share of the item's world trade, and worth this much: less is no news.
    0.002 as material_share,
    1e7 as material_usd,
    -- Whatever it is worth, this share of world trade is news, so that a small trade has moves too.
    0.1 as decisive_share,

    -- Briefs

    -- A partner with less of a country's trade isn't one of its main ones.
    0.01 as least_named_share,
    -- A brief's trend and news look back this far: long enough to outlast one harvest.
    5 as trend_years,
    -- With more of a year unseen, its amount says little of the trend.
    0.2 as most_unobserved_for_trend;
