import threading
import time

import pytest

from gd_ui import turns


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(turns, "_LONGEST_WAIT", 60)
    monkeypatch.setattr(turns, "_last_finish", -1e9)


def in_a_rerun(job):
    """Starts it on another thread, and returns once that has joined the line."""

    def rerun():
        with turns.quick_rerun():
            job()

    thread = threading.Thread(target=rerun, daemon=True)
    thread.start()
    while thread.is_alive() and thread.ident not in turns._line:
        time.sleep(0.001)
    return thread


def test_quick_reruns_go_in_order_of_arrival():
    order = []
    with turns.quick_rerun():
        threads = [in_a_rerun(lambda n=n: order.append(n)) for n in (1, 2, 3)]
        order.append(0)
    for thread in threads:
        thread.join(30)
    assert order == [0, 1, 2, 3]


def test_long_work_lets_a_later_quick_rerun_pass():
    order = []
    with turns.quick_rerun():
        in_a_rerun(lambda: order.append("quick"))
        turns.give_way()
        order.append("long")
    assert order == ["quick", "long"]


def test_a_stuck_rerun_holds_up_nobody_for_long(monkeypatch):
    monkeypatch.setattr(turns, "_LONGEST_WAIT", 0.01)
    done = threading.Event()
    with turns.quick_rerun():
        in_a_rerun(lambda: (turns.give_way(), done.set()))
        assert done.wait(30)


def test_a_rerun_that_fails_leaves_the_line():
    with pytest.raises(ZeroDivisionError), turns.quick_rerun():
        raise ZeroDivisionError
    assert turns._line == []


@pytest.mark.parametrize(("visitors", "naps"), [(True, 3), (False, 0)])
def test_long_work_rests_while_the_server_delivers_to_others(monkeypatch, visitors, naps):
    clock = {"own": 1.0, "all": 5.0, "naps": 0}

    def nap(_):
        clock["naps"] += 1
        clock["all"] += 0.004 * (clock["naps"] < 3)

    monkeypatch.setattr(time, "thread_time", lambda: clock["own"])
    monkeypatch.setattr(time, "process_time", lambda: clock["all"])
    monkeypatch.setattr(time, "sleep", nap)
    monkeypatch.setattr(turns, "_long_cpu", 0.0)
    monkeypatch.setattr(turns, "_long_work", turns._LongWork())
    if visitors:
        with turns.quick_rerun():
            pass

    turns.give_way()
    clock.update(own=2.0, all=6.0)  # its own work
    turns.give_way()
    assert clock["naps"] == 0
    clock["all"] += 0.002
    turns.give_way()
    assert clock["naps"] == naps
