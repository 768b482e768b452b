"""What an item's next fit starts from: each year's clusters as last found, published or not."""

import json
from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from krafty_lib.trade.matrix import METHOD_VERSION
from krafty_lib.trade.results import Claim, Precedent, YearFit


def precedent_row(fit: YearFit, digest: str) -> dict[str, list[object]]:
    clusters = [
        [cluster.id, fit.countries[fit.labels == label].tolist(), vars(cluster.claim)]
        for label, cluster in enumerate(fit.clusters)
    ]
    text = json.dumps(clusters, separators=(",", ":"))
    return {"method_version": [METHOD_VERSION], "digest": [digest], "clusters": [text]}


def read_precedents(
    con: DuckDBPyConnection, item_code: int, digests: Mapping[int, str]
) -> dict[int, Precedent]:
    """Those that this version's method made. One is final if its year has the same digest now."""
    rows = con.execute(
        "select year, digest, clusters from krafty_internal.precedents "
        "where item_code = ? and method_version = ? order by year",
        [item_code, METHOD_VERSION],
    ).fetchall()
    precedents = {}
    for year, digest, text in rows:
        clusters = json.loads(text)
        precedents[year] = Precedent(
            ids={code: id_ for id_, members, _ in clusters for code in members},
            claims={
                id_: Claim(**claim | {key: tuple(claim[key]) for key in ("partners", "leaders")})
                for id_, _, claim in clusters
            },
            is_final=digests.get(year) == digest,
        )
    return precedents


def delete_precedents(con: DuckDBPyConnection, item_code: int) -> None:
    con.execute("delete from krafty_internal.precedents where item_code = ?", [item_code])


def first_free_id(con: DuckDBPyConnection, item_code: int) -> int:
    query = "select last_cluster_id from krafty_internal.issued_cluster_ids where item_code = ?"
    issued = con.execute(query, [item_code]).fetchall()
    return int(issued[0][0]) + 1 if issued else 1
