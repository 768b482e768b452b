"""Reports written by hand, in place of a warehouse's flows, and their routes read back."""

from dataclasses import dataclass

from krafty_lib.warehouse.naming.subjects import OwnGroups, find_subjects
from krafty_lib.warehouse.results.routes import judge_reports, settle_item, store_routes

WHEAT, MAIZE, MILK, CHEESE = 15, 56, 882, 901
ARGENTINA, AUSTRALIA, BRAZIL, CANADA, EGYPT = 9, 10, 21, 33, 59
# Algeria to Bhutan, less those above and Belgium-Luxembourg: enough for "many partners".
BUYERS = (4, 5, 6, 7, 8, 11, 12, 13, 14, 16, 17, 18)


@dataclass(frozen=True)
class Report:
    year: int
    exporter: int
    importer: int
    by_exporter: float | None
    by_importer: float | None = None
    item: int = WHEAT
    exporter_flag: str | None = None
    importer_flag: str | None = None


def steady(exporter, years, amount=1000, item=WHEAT, by_importer=None):
    return [
        Report(y, exporter, buyer, amount, by_importer, item) for y in years for buyer in BUYERS
    ]


class MadeSource:
    def __init__(self, con):
        self.con = con

    def load(self, reports, *, lists_reports=True, price=None):
        """A country is silent in a year without a report of its own. `price` gives values too."""
        con = self.con
        for table in ("reported_flows", "catalogue", "source_years", "country_years"):
            con.execute(f"delete from krafty_internal.{table}")
        con.execute("update krafty_internal.current_source set lists_reports = ?", [lists_reports])
        columns = map(list, zip(*(vars(report).values() for report in reports), strict=True))
        con.execute(
            """
            insert into krafty_internal.reported_flows by name
            select
                unnest($1) as year, unnest($2) as exporter_code, unnest($3) as importer_code,
                unnest($4::double[]) as exporter_tonnes, unnest($5::double[]) as importer_tonnes,
                unnest($6) as item_code,
                unnest($7::varchar[]) as exporter_flag, unnest($8::varchar[]) as importer_flag,
                unnest($4::double[]) * $9::double as exporter_value_usd
            """,
            [*columns, price],
        )
        con.execute("""
            insert into krafty_internal.catalogue by name
            select item_code, 'Item ' || item_code as item, true as has_tonnes,
                count(exporter_value_usd) > 0 as has_value, false as has_head_count
            from krafty_internal.reported_flows group by item_code;

            insert into krafty_internal.source_years by name
            select distinct year, 1 as n_reporters, false as is_provisional
            from krafty_internal.reported_flows;

            insert into krafty_internal.country_years by name
            select
                country_code,
                source_years.year,
                count(exporter_tonnes)
                    filter (exporter_code = country_code and flows.year = source_years.year) > 0
                    as has_export_reports,
                count(importer_tonnes)
                    filter (importer_code = country_code and flows.year = source_years.year) > 0
                    as has_import_reports,
                has_export_reports or has_import_reports as reported
            from krafty_internal.areas
            join krafty_internal.reported_flows as flows
                on country_code in (exporter_code, importer_code)
            join krafty_internal.source_years on source_years.year <= coalesce(last_year, 9999)
            group by 1, 2
        """)
        judge_reports(con)


def settle(con, item=WHEAT, merge=(), groups=None, countries=None, **settings):
    """Store an item's routes, and return what it turned out to be."""
    (subject,) = find_subjects(con, [str(item)], merge, OwnGroups.parse(groups, countries))
    settled = settle_item(con, subject, **settings)
    store_routes(con, settled)
    return settled


def by_year(con, columns, relation, where):
    query = f"select year, {columns} from krafty_internal.{relation} where {where} order by year"
    return {year: rest[0] if len(rest) == 1 else tuple(rest) for year, *rest in rows(con, query)}


def route(con, exporter, importer, columns="amount, held_amount"):
    where = f"exporter_code = {exporter} and importer_code = {importer}"
    return by_year(con, columns, "settled_routes", where)


def side(con, country, columns, which="export"):
    return by_year(con, columns, "trader_sides", f"country_code = {country} and side = '{which}'")


def rows(con, query):
    return con.execute(query).fetchall()
