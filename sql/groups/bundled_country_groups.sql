-- One row per trade bloc or region that krafty knows. Blocs are as at the end of 2025.
create or replace view krafty_internal.bundled_country_groups as
with blocs (short_name, name, aliases, members) as (values
    ('EU', 'European Union', ['EU27', 'EU-27'], 'AUT BEL BGR CYP CZE DEU DNK ESP EST FIN FRA GRC '
        || 'HRV HUN IRL ITA LTU LUX LVA MLT NLD POL PRT ROU SVK SVN SWE'),
    ('EU28', 'European Union with the United Kingdom', ['EU-28'], 'AUT BEL BGR CYP CZE DEU DNK '
        || 'ESP EST FIN FRA GBR GRC HRV HUN IRL ITA LTU LUX LVA MLT NLD POL PRT ROU SVK SVN SWE'),
    ('EFTA', 'European Free Trade Association', [], 'CHE ISL LIE NOR'),
    ('EAEU', 'Eurasian Economic Union', [], 'ARM BLR KAZ KGZ RUS'),
    ('USMCA', 'United States-Mexico-Canada Agreement', ['NAFTA', 'CUSMA'], 'CAN MEX USA'),
    ('Mercosur', 'Southern Common Market', ['Mercosul'], 'ARG BOL BRA PRY URY'),
    ('Andean Community', 'Andean Community', [], 'BOL COL ECU PER'),
    ('CARICOM', 'Caribbean Community', [],
        'ATG BHS BLZ BRB DMA GRD GUY HTI JAM KNA LCA MSR SUR TTO VCT'),
    ('ASEAN', 'Association of Southeast Asian Nations', [],
        'BRN IDN KHM LAO MMR MYS PHL SGP THA TLS VNM'),
    ('RCEP', 'Regional Comprehensive Economic Partnership', [],
        'AUS BRN CHN IDN JPN KHM KOR LAO MMR MYS NZL PHL SGP THA VNM'),
    ('CPTPP', 'Trans-Pacific Partnership', [], 'AUS BRN CAN CHL GBR JPN MEX MYS NZL PER SGP VNM'),
    ('GCC', 'Gulf Cooperation Council', [], 'ARE BHR KWT OMN QAT SAU'),
    ('ECOWAS', 'Economic Community of West African States', [],
        'BEN CIV CPV GHA GIN GMB GNB LBR NGA SEN SLE TGO'),
    ('EAC', 'East African Community', [], 'BDI COD KEN RWA SOM SSD TZA UGA'),
    ('SADC', 'Southern African Development Community', [],
        'AGO BWA COD COM LSO MDG MOZ MUS MWI NAM SWZ SYC TZA ZAF ZMB ZWE'),
    ('SACU', 'Southern African Customs Union', [], 'BWA LSO NAM SWZ ZAF')
),

in_blocs as (
    select blocs.short_name, name, aliases, list(country_code order by country_code) as member_codes
    from blocs
    join krafty_internal.areas on list_contains(string_split(members, ' '), iso3)
    group by all
),

in_regions as (
    select name as short_name, name, []::varchar[], list(distinct country_code order by country_code)
    from (
        select country_code, unnest([
            region,
            continent,
            case when continent = 'Africa' and region <> 'Northern Africa'
                then 'Sub-Saharan Africa' end,
            case when continent = 'Americas' and region <> 'Northern America'
                then 'Latin America and the Caribbean' end
        ]) as name
        from krafty_internal.areas
        where country_code < 1000000 and continent <> 'Antarctica'
    )
    where name is not null
    group by name
)

select *, true as is_bloc from in_blocs
union all
select *, false from in_regions;
