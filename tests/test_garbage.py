import gc

import pytest

import casegraph
from casegraph.graph.support.garbage import collecting_rarely


@pytest.fixture(autouse=True)
def _own_threshold():
    before = gc.get_threshold()
    gc.set_threshold(500)
    yield
    gc.set_threshold(*before)


def test_a_failed_read_leaves_the_programs_collector_as_it_was(tmp_path):
    with pytest.raises(casegraph.InputError):
        casegraph.read(tmp_path / "absent.json")
    assert gc.get_threshold()[0] == 500


def test_work_that_overlaps_restores_the_collector_whichever_ends_first():
    first, second = collecting_rarely(), collecting_rarely()
    first.__enter__()
    second.__enter__()
    assert gc.get_threshold()[0] > 500
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert gc.get_threshold()[0] == 500
