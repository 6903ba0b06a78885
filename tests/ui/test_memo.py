import gc

import numpy as np

from gd_ui import memo, session


def test_the_budget_holds_and_the_least_recent_goes_first():
    cache = memo.Memo(budget=1_000_000)
    for key in range(30):
        cache.get("a", "often", lambda key=key: key)
        cache.get("a", key, lambda: np.zeros(10_000))
        assert cache.nbytes <= 1_000_000
    assert cache.get("a", "often", lambda: "again") == 0
    assert cache.get("a", 0, lambda: "again") == "again"


def test_visitors_share_nothing():
    cache = memo.Memo()
    assert [cache.get(owner, "key", owner.upper) for owner in "ab"] == ["A", "B"]


def test_a_visitors_results_go_when_they_do(monkeypatch):
    monkeypatch.setattr(session.st, "session_state", {})
    monkeypatch.setattr(session, "SHARED", memo.Memo())
    session.remember("big", lambda: np.zeros(100_000))
    assert session.SHARED.nbytes > 800_000
    session.st.session_state.clear()
    gc.collect()
    assert session.SHARED.nbytes == 0
