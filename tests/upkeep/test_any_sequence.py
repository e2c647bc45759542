"""No event disappears or takes another's facts, no correction is lost, and no case contradicts itself.

`SEQUENCES=20 pytest -n 0 -s tests/upkeep/test_any_sequence.py` runs that many long sequences in place of the short one.
"""

import os

import pytest
from upkeep.ledger import Ledger

LONG = int(os.environ.get("SEQUENCES", "0"))


@pytest.mark.parametrize("seed", range(LONG or 1))
def test_the_base_follows_a_plain_model(base_environment, cli, tmp_path, capsys, seed):
    ledger = Ledger(base_environment, cli, tmp_path, seed)
    ledger.run(len(Ledger.STEPS) * (5 if LONG else 1))
    ledger.check()
    assert ledger.live()
    if LONG:
        with capsys.disabled():
            print(seed, ledger.done.total(), {name: n for name, n in ledger.done.items() if "refused" in name})
