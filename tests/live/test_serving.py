import os
import re
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import psutil
import pytest
import requests

from tests.builders import VOCABULARY, file_of
from tests.live.people import Admin, Person


def test_the_demo_is_served_with_a_working_worker_until_ctrl_c(site):
    server = site.serve("--demo")
    admin = Admin(site)
    assert "Weak precision, partial" in admin.get("/studies/2/results/")
    assert "--accent" in admin.get("/static/css/base.css")
    assert "Gout" in admin.get(f"{admin.start_study('Gout')}texts/")
    with pytest.raises(requests.HTTPError) as missing:
        admin.get("/nowhere/")
    assert "There is no such page" in missing.value.response.text

    family = server.family()
    assert server.interrupt() == 0
    _, alive = psutil.wait_procs(family, timeout=5)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    assert not re.search("warning|error|traceback", server.output, re.IGNORECASE)


def test_by_default_the_data_is_private_and_in_the_users_data_directory(site, tmp_path):
    del site.environment["GOLDSMITH_DATA"]
    site.environment |= {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path / "share")}
    data = Path(site.serve("--no-worker").output.split("Its data is in ")[1].splitlines()[0])
    assert data.is_relative_to(os.path.realpath(tmp_path))
    assert [stat.S_IMODE(path.stat().st_mode) for path in (data, data / "secret-key")] == [0o700, 0o600]


def test_the_embedded_broker_keeps_no_delivered_message(site, tmp_path):
    site.environment.pop("BROKER_URL", None)
    site.serve()
    Admin(site).start_study("Gout")
    with closing(sqlite3.connect(tmp_path / "data/broker.sqlite3")) as broker:
        assert broker.execute("SELECT count(*) FROM kombu_message").fetchall() == [(0,)]


def test_a_port_in_use_gets_a_message(site):
    site.serve("--no-worker")
    second = site.serve("--no-worker")
    assert (second.process.wait(), "Try another --port" in second.output) == (1, True)
    assert Person(site).get("/health/") == "ok"


def test_the_operator_installs_a_vocabulary_for_every_study(site, tmp_path):
    site.serve()
    installing = site.start("vocab", "install", str(file_of(tmp_path, "ours.csv", VOCABULARY)))
    assert installing.output == "Installed ours. Coordinators can now choose it.\n"
    admin = Admin(site)
    admin.post(f"{admin.start_study('Gout')}vocabulary/use/1/")
    admin.wait()
    assert "Myocardial infarction" in admin.get(f"{admin.study}vocabulary/?q=heart+att")
