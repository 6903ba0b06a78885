import threading

from gd_ui import turns


def test_long_work_waits_for_a_quick_rerun_but_not_for_itself(monkeypatch):
    monkeypatch.setattr(turns, "_LONGEST_WAIT", 60)
    order, started = [], threading.Event()

    def long_work():
        with turns.quick_rerun():
            started.set()
            turns.give_way()
            order.append("long")

    worker = threading.Thread(target=long_work)
    with turns.quick_rerun():
        worker.start()
        started.wait()
        worker.join(0.05)
        order.append("quick")
    worker.join(30)
    assert order == ["quick", "long"]
