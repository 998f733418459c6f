"""The progress line's estimate of the time left."""

from types import SimpleNamespace

from langevo_tui.cli import progress


def test_time_left_follows_a_change_of_pace(monkeypatch, capsys):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(progress, "time", clock)
    done = 0
    with progress.progress_line(total=70_000) as update:
        for pace in [100] * 20 + [10] * 5:
            clock.now, done = clock.now + 30, done + 30 * pace
            update(done)
    lines = capsys.readouterr().err.splitlines()
    assert lines[19] == "60,000/70,000 generations, 0:01:40 left"
    assert lines[-1] == "61,500/70,000 generations, 0:14:10 left"
