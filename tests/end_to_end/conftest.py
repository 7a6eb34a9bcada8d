import pytest

from tests.support.programs import Server


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "data") as started:
        yield started


@pytest.fixture
def session(server):
    return (
        server.client()
        .create_study("led16", 2, study_id="a", trial_count=20)
        .create_session("p1", 30, seed=1)
    )
