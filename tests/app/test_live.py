import asyncio
import re

import pytest

from langevo_engine import Simulation
from tests.app.driving import small, using


def compositional(scenario, generation, chain=None):
    rows = Simulation(scenario, 1).run().filter(generation=generation)
    shares = rows["compositional"]
    return pytest.approx(shares[chain - 1] if chain else shares.mean(), abs=0.00051)


async def test_table_shows_the_engines_means_now_and_in_the_past():
    scenario = small(chains=20)
    async with using(scenario) as user:
        await user.finish()
        assert user.share("compositional") == compositional(scenario, 200)
        assert "chance is 50%" in user.text
        assert "✓ role 1 mixed" in user.text
        await user.press("left", "left", "pageup")
        assert "Generation 188" in user.text
        assert user.share("compositional") == compositional(scenario, 188)
        await user.press("home")
        assert "Generation 1 " in user.text


async def test_one_chain_has_its_own_numbers_and_no_interval():
    scenario = small()
    async with using(scenario) as user:
        await user.finish()
        await user.press("c", "]", "]")
        await user.sees(r"chain 3 of 4(.|\n)*Generation 200")
        assert user.share("compositional") == compositional(scenario, 200, chain=3)
        assert "interval" not in user.text
        await user.press("c")
        assert "mean of 4 chains" in user.text
        assert "95% interval" in user.text


async def test_pause_holds_and_step_moves_by_one():
    async with using(small()) as user:
        stopped = await user.pause()
        await asyncio.sleep(0.4)
        assert f"Generation {stopped} " in user.text
        await user.press("full_stop", "full_stop")
        await user.sees(f"Generation {stopped + 2} ")
        await user.press("plus")
        assert "paused 16/s" in user.text
        await user.press("space")
        await user.sees("playing 16/s")


async def test_extending_carries_on_the_same_run():
    async with using(small(generations=30)) as user:
        await user.finish()
        await user.press("l", "f")
        await user.sees("finished +generation 60 of 60")
        assert user.share("compositional") == compositional(small(generations=60), 60)


async def test_restart_repeats_and_a_new_seed_is_shown():
    async with using(small()) as user:
        await user.finish()
        first = user.text
        await user.press("r")
        assert "finished" not in user.text
        await user.finish()
        assert user.text == first
        await user.press("n")
        assert int(re.search(r"seed (\d+)", user.rows[0])[1]) != 1


async def test_a_change_in_mid_run_is_a_schedule_entry():
    async with using(small(chains=20)) as user:
        await user.finish()
        await user.press(*["pageup"] * 10)
        before = user.share("compositional")
        await user.press("m")
        assert "From generation 101 on" in user.text
        await user.edit("learning.rounds", "3\n")
        await user.sees("101: learning.rounds → 3")
        await user.finish()
        changed = small(chains=20, schedule=[{"at": 101, "set": {"learning.rounds": 3}}])
        assert user.share("compositional") == compositional(changed, 200)
        assert any("┊" in row for row in user.rows[3:10])
        await user.press(*["pageup"] * 10)
        assert user.share("compositional") == before


async def test_the_chart_follows_the_chosen_row_and_the_mouse():
    async with using(small()) as user:
        await user.finish()
        await user.click("success")
        assert "How often listeners understand" in user.text
        assert any(row.rstrip(" │").endswith("chance") for row in user.rows[3:12])
        await user.pilot.click(offset=(7, 5))
        assert "Generation 1 " in user.text
        await user.click("inspect")
        await user.sees("Inspector")


async def test_many_roles_scroll():
    async with using(small(generations=3, communication__roles=["mixed"] * 64)) as user:
        await user.finish()
        assert re.search(r"↓ \d+ more", user.text)
        await user.app.run_action("move(999)", user.app.page)
        assert user.text.count("role 64 mixed") == 2  # in the table and at its line's end


async def test_sampled_runs_say_so_and_show_their_mixing():
    async with using(small("large-shared-mixed", chains=2, generations=2)) as user:
        await user.finish()
        assert "3×3 sampled" in user.rows[0]
        assert 0 <= user.share("mixing gap") <= 1


async def test_a_run_that_is_too_large_says_why():
    changes = {"space__features": [2, 3], "population__turnover": False, "chains": 10**6}
    async with using(small(**changes)) as user:
        await user.sees("the limit is 8 GB")


async def test_titles_are_never_markup():
    async with using(small(title="[red]x[/] \x1b[2J")) as user:
        assert "[red]x[/]" in user.rows[0]
        assert "\x1b" not in user.text
