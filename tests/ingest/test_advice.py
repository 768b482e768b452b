"""Every option that a refusal suggests works as it is printed."""

import re
import shlex

import click
import pytest
from click.testing import CliRunner

from krafty_lib.cli.reading import reading_options
from krafty_lib.ingest.options import ReadingError

HEADER = "exporter,importer,year,amount"
OPTIONS = re.compile(r"""(?:--[a-z-]+ (?:(?:'[^']*'|"[^"]*")+|[\w=.-]*\w) ?)+""")

REFUSED = [
    f"{HEADER}\nPeru,Chille,2020,1\nPeru,Oz,2020,1\nPeru,Cuba,2020,1\n",
    f"{HEADER}\nPeru,Land's $End 'XX',2020,1\nPeru,-a=b,2020,1\nPeru,Cuba,2020,1\n",
    f"{HEADER}\n231,100,2020,1\n",
    f"{HEADER}\nPE,CL,2020,1\nPE,CL,2020,2\n",
    "exporter,importer,2020\nPE,CL,1\nPE,CL,2\n",
    f"{HEADER},port of exit,buyer's name\nPE,CL,2020,1,a,b\nPE,CL,2020,1,c,d\n",
    f"{HEADER},UOM\nPE,CL,2020,1,kg\n",
    f"{HEADER},unit,currency\nPE,CL,2020,1,kg,EUR\n",
    f"{HEADER},kind\nPE,CL,2020,1,Imports\n",
    f"{HEADER},regime\nPE,CL,2020,1,special\n",
    f"{HEADER},ref month\nPE,CL,2020,1,1\nPE,CU,2020,1,2\n",
    f"{HEADER},ship date\nPE,CL,2020,1,14/03/2020\nPE,CU,2020,1,15/03/2020\n",
    f"{HEADER},week\nPE,CL,2020,1,1\nPE,CU,2020,1,2\n",
    f"{HEADER},qtr\nPE,CL,2020,1,1\nPE,CU,2020,1,2\n",
    f"{HEADER},season\nPE,CL,2020,1,wet\nPE,CU,2020,1,dry\n",
    f"{HEADER},SITC\nPE,CL,2020,1,042\nPE,CL,2020,1,42\n",
    f"{HEADER},via\nPE,CL,2020,1,a\nPE,CL,2020,1,b\n",
    f"{HEADER},weight (kg)\nPE,CL,2020,1,1000\n",
    f"exporter iso3,{HEADER}\nAUS,Austria,Peru,2020,1\n",
    f"In thousand tons\n{HEADER}\nPE,CL,2020,1\n",
    "exporter,importer,year,net,FOB value\nPE,CL,2020,1,2\n",
    "country,partner,year,export_value,import_value\nPE,CL,2020,1,2\n",
    "reporter,partner,flow,year,total_value\nPE,CL,Import,2020,1\n",
]


def as_the_command_line_reads(typed):
    @click.command()
    @reading_options
    def load(reading):
        given.append(vars(reading))

    given = []
    assert CliRunner().invoke(load, shlex.split(typed)).exit_code == 0
    return given[0]


@pytest.mark.parametrize("text", REFUSED)
def test_each_suggestion_loads_the_table(stage, text):
    with pytest.raises(ReadingError) as refusal:
        stage(text)
    suggestions = OPTIONS.findall(refusal.value.advice)

    assert suggestions
    for typed in suggestions:
        assert stage(text, **as_the_command_line_reads(typed)).rows, typed
