"""`krafty compare`, through its flow."""

from tests.trade_tables import query


def test_periods_are_compared_by_their_means_and_clustered_by_their_last_years(
    krafty, in_sample, tmp_path
):
    said = krafty("compare", "2021-2023", "2008-2010", "--item", "wheat")
    assert said.startswith("Wheat, 2008-2010 to 2021-2023\n")
    assert "140 million t a year in 2008-2010" in said
    assert (tmp_path / said.split("Report: ")[1].strip()).is_file()
    crossed = "select distinct item_code, from_year, to_year from cross_year_clusters"
    assert query(tmp_path / "krafty.duckdb", crossed) == [(15, 2010, 2023)]
