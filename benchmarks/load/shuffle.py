"""Writes a bulk zip again with its rows in random order, the hardest order to load.

python benchmarks/load/shuffle.py BULK.zip SHUFFLED.zip
"""

import io
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

N_PILES = 64


def shuffle(bulk: str, out: str) -> None:
    """Deals the rows into random piles on disk, then shuffles each pile in memory."""
    rng = np.random.default_rng(0)
    with (
        zipfile.ZipFile(bulk) as source,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
        TemporaryDirectory(dir=Path(out).parent) as scratch,
    ):
        name = max(source.infolist(), key=lambda member: member.file_size).filename
        rows = io.BufferedReader(source.open(name), 2**20)
        header = rows.readline()
        piles = [Path(scratch, str(number)) for number in range(N_PILES)]
        while lines := rows.readlines(2**27):
            order = rng.permutation(len(lines))
            for pile, hand in zip(piles, np.array_split(order, N_PILES), strict=True):
                with pile.open("ab") as file:
                    file.write(b"".join(lines[at] for at in hand.tolist()))
        with target.open(name, "w", force_zip64=True) as member:
            member.write(header)
            for pile in piles:
                lines = pile.read_bytes().splitlines(keepends=True)
                member.write(b"".join(lines[at] for at in rng.permutation(len(lines)).tolist()))


if __name__ == "__main__":
    shuffle(*sys.argv[1:])
