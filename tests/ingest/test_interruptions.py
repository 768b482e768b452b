"""Files that stop early, and readers that are stopped."""

import itertools
import sys
import threading

import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.prefetch import prefetched
from tests.fao.bulk_files import Report, long_csv
from tests.ingest.reading import read_in_blocks

PLAIN = "exporter,importer,year,amount\nVietnam,USA,2023,181500\nMali,India,2023,342000"


def test_a_last_row_without_a_line_end_is_read_and_mentioned(stage):
    staged = stage(PLAIN)
    assert staged.routes()["MLI>IND"] == 342_000
    assert "The last row has no line end" in staged.account


@pytest.mark.parametrize("end", ["Mali", "Mali,In", "Mali,India,20", "2023,", "2023,3", "2023,34"])
def test_a_table_cut_in_its_last_row_is_refused(stage, end):
    with pytest.raises(KraftyError, match=r"row 3: .*cut short"):
        stage(PLAIN[: PLAIN.rindex(end) + len(end)])


def test_faos_file_is_refused_wherever_its_last_figure_is_cut(stage):
    text = long_csv([Report(21, 40, 15, 5910, year, 342_000) for year in (2020, 2021)])
    for length in range(text.rindex('"t"'), text.rindex('"A"'), 3):
        with pytest.raises(KraftyError, match="cut short"):
            stage(text[:length])


@pytest.mark.parametrize("block_bytes", [70, 82, 94])
def test_a_cell_with_a_line_break_in_a_large_file_is_never_misread(stage, monkeypatch, block_bytes):
    read_in_blocks(monkeypatch, block_bytes)
    rows = (f'PE,CL,{2000 + at},1,"not\nPE,CU,2000,9,a row"\n' for at in range(6))
    with pytest.raises(KraftyError, match="no cell may hold a line break"):
        stage("exporter,importer,year,amount,note\n" + "".join(rows))


def test_an_error_in_the_thread_reaches_the_reader():
    with pytest.raises(ZeroDivisionError), prefetched(1 / n for n in (1, 0)) as elements:
        list(elements)


@pytest.mark.timeout(20)
def test_ctrl_c_at_any_line_of_the_reader_leaves_no_thread_and_no_hang():
    def interrupt_at(line_number):
        lines = itertools.count()

        def trace(frame, event, _):
            if event == "line" and next(lines) == line_number:
                raise KeyboardInterrupt
            return trace

        return trace

    n_threads = threading.active_count()
    for line_number in range(12):
        with pytest.raises(KeyboardInterrupt), prefetched(itertools.count()) as elements:  # noqa: PT012
            previous = sys.gettrace()
            sys.settrace(interrupt_at(line_number))
            try:
                for _ in elements:
                    pass
            finally:
                sys.settrace(previous)
        assert threading.active_count() == n_threads
