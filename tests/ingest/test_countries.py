"""Countries, by whichever names and numbers a table gives them."""

import csv

import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.countries import place_named, place_numbered, similar_countries

HEADER = "exporter,importer,year,amount\n"
FAO = "Reporter Country Code ({0}),Reporter Countries,Partner Country Code ({0}),Partner Countries"


def table(*routes):
    return HEADER + "".join(f"{route},2020,{2**at}\n" for at, route in enumerate(routes))


def test_all_unknown_names_are_listed_at_once_across_files(stage):
    with pytest.raises(KraftyError) as refusal:
        stage(table("Peru,Chille", "Oz,Peru"), table("Peru,Narnia", "Oz,Cuba"))
    assert "'Oz'; 'Chille' (did you mean Chile?); 'Narnia'." in str(refusal.value)


def test_names_can_be_mapped_or_dropped(stage):
    staged = stage(
        table("Peru,Canary Islands", "Peru,Spain", "Canary Islands,Spain", "Peru,Oz", "Peru,Mu"),
        mapped_countries=["canary islands=ESP", "Mu=unspecified"],
        dropped_countries=["Oz"],
    )
    assert staged.routes() == {"PER>ESP": 3, "PER>?": 16}
    assert "Counted 'canary islands' as Spain." in staged.account
    assert "Dropped 1 row of 'Oz', as asked." in staged.account


def test_a_mapping_to_no_country_is_refused(stage):
    with pytest.raises(KraftyError, match=r"'Oz=Austrlia'.*did you mean Australia"):
        stage(table("Peru,Oz"), mapped_countries=["Oz=Austrlia"])


@pytest.mark.parametrize("label", ["251", "ELX", "ZZ", "Area 51"])
def test_nothing_is_suggested_for_a_code(label):
    assert not similar_countries(label)


def test_other_publishers_spellings_are_known(stage):
    staged = stage(
        table(
            "EL,Kosovo", "XK,Cayman Isds", 'USA,"Other Asia, nes"', "USA,Bunkers", "USA,Free Zones"
        )
    )
    assert staged.routes() == {"GRC>XKX": 1, "XKX>CYM": 2, "USA>TWN": 4, "USA>?": 24}
    assert "Counted 'Other Asia, nes' as Taiwan." in staged.account


@pytest.mark.parametrize(
    ("text", "routes"),
    [
        (table("USA,JPN", "USA,NA", "USA,NA"), {"USA>JPN": 1, "USA>?": 6}),
        (table("Peru,Chile", "NA,Chile", "Peru,#N/A"), {"PER>CHL": 1, "?>CHL": 2, "PER>?": 4}),
        (table("US,JP", "NA,ZA"), {"USA>JPN": 1, "NAM>ZAF": 2}),
        (
            '"exporter","importer","year","amount"\n"US","NA",2020,1\n"US",NA,2020,2\n',
            {"USA>NAM": 1, "USA>?": 2},
        ),
    ],
)
def test_na_is_namibia_only_among_two_letter_codes(stage, text, routes):
    assert stage(text).routes() == routes


def test_numbers_that_two_systems_explain_need_the_system_named(stage):
    text = table("251,12", "124,156")
    with pytest.raises(KraftyError, match="could be in FAO's codes or in M49"):
        stage(text)
    assert stage(text, codes="comtrade").routes() == {"FRA>DZA": 1, "CAN>CHN": 2}
    assert stage(text, codes="fao").routes() == {"ZMB>BHS": 1, "LBY>NZL": 2}


def test_numbers_that_one_system_explains_are_read_in_it(stage):
    staged = stage(table("842,156", "699,36"))
    assert staged.routes() == {"USA>CHN": 1, "IND>AUS": 2}
    assert "Countries: Comtrade's codes." in staged.account


def test_a_valid_code_beats_an_unknown_name_but_not_another_countrys(stage):
    header = "exporter iso3,exporter,importer,year,amount\n"
    assert stage(f"{header}KOR,Corea (Sud),Peru,2020,1\n").routes() == {"KOR>PER": 1}
    assert stage(f"{header}SDN,Former Sudan,Peru,2001,1\n").routes() == {"Sudan (former)>PER": 1}
    with pytest.raises(KraftyError, match=r"row 2: the code AUS is Australia's, but .* 'Austria'"):
        stage(f"{header}AUS,Austria,Peru,2020,1\n")


def test_a_tables_own_numbers_beside_names_are_not_taken_for_faos(stage):
    text = "exporter code,exporter,importer,year,amount\n1,Peru,Cuba,2020,1\n2,Mali,Cuba,2020,2\n"
    assert stage(text).routes() == {"PER>CUB": 1, "MLI>CUB": 2}


@pytest.mark.parametrize(
    ("system", "rows", "routes"),
    [
        ("M49", ["076,Brazil,156,China"], {"BRA>CHN": 1}),
        ("M49", ["076,Brazil,159,China", "076,Brazil,604,Peru"], {"BRA>PER": 2}),
        ("ISO3", ["BRA,Brazil,CHN,China", 'BRA,Brazil,CHN,"China, mainland"'], {"BRA>CHN": 2}),
    ],
)
def test_faos_china_is_a_sum_unless_it_has_the_mainlands_place(stage, system, rows, routes):
    lines = (f"{row},Export quantity,Wheat,2020,t,{2**at}\n" for at, row in enumerate(rows))
    text = f"{FAO.format(system)},Element,Item,Year,Unit,Value\n" + "".join(lines)
    assert stage(text).routes() == routes


@pytest.mark.parametrize(
    ("name", "code", "names"),
    [
        ("comtrade_plus.csv", "partnerCode", ["partnerDesc"]),
        (
            "baci_country_codes.csv",
            "country_code",
            ["country_name_abbreviation", "country_name_full"],
        ),
    ],
)
def test_every_real_code_and_name_is_known_and_they_agree(shared_data, name, code, names):
    with (shared_data / "formats" / name).open(encoding="latin-1", newline="") as file:
        rows = {int(row[code]): row for row in csv.DictReader(file)}
    assert len(rows) > 230
    for number, row in rows.items():
        places = [place_numbered(number, "comtrade"), *(place_named(row[each]) for each in names)]
        assert all(places), row
        assert len({place.area for place in places}) == 1, row


@pytest.mark.parametrize(
    ("name", "route"),
    [
        *[
            ("Kirghizistan", "KGZ"),
            ("Îles Caïmanes", "CYM"),
            ("République fédérale d'Allemagne", "DEU"),
        ],
        *[
            ("Kingdom of Saudi Arabia", "SAU"),
            ("Iran, Islamic Rep. of", "IRN"),
            ("YMD", "Yemen Dem"),
        ],
        *[("Taipei, Chinese", "TWN"), ("Congo, Dem. Rep.", "COD"), ("Congo, Rep.", "COG")],
        *[("Italy (incl. San Marino 'SM' -> 1993)", "ITA"), ("Ireland (Eire)", "IRL")],
        *[("Area Nes", "?"), ("Africa not elsewhere specified", "?"), ("QS", "?")],
        ("European Union Nes", "?"),
    ],
)
def test_publishers_own_names(stage, name, route):
    assert stage(table(f'Peru,"{name}"', "Peru,Cuba")).routes()[f"PER>{route}"] == 1


@pytest.mark.parametrize("name", ["Congo (Leopoldville)", "Virgin Islands", "Guinea (Spanish)"])
def test_what_tells_countries_apart_is_not_taken_for_a_note(name):
    assert place_named(name) is None


@pytest.mark.parametrize(("codes", "route"), [("comtrade", "PER>?"), ("m49", "PER>MCO")])
def test_492_is_monaco_except_to_comtrade(stage, codes, route):
    staged = stage(table("604,492", "604,80", "536,604"), codes=codes)
    assert staged.routes() == {route: 1, "PER>ATA": 2, "?>PER": 4}
