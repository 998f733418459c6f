import pytest

from langevo_engine import Scenario, Sweep, write_results


@pytest.fixture(scope="session")
def results(tmp_path_factory):
    """A folder with two runs and a sweep over three keys."""
    folder = tmp_path_factory.mktemp("results")
    plain = Scenario.load("unshared-mixed", {"chains": 4, "generations": 10})
    changing = {"title": "_$x^{$ [red]", "schedule": [{"at": 4, "set": {"error": 0.2}}]}
    write_results(plain, folder / "plain.csv")
    write_results(plain, folder / "plain.parquet")
    write_results(plain.with_changes(changing), folder / "changing.csv")
    vary = {
        "error": [0.001, 0.01, 0.1],
        "learning.rounds": [1000, 5],
        "population.turnover": [True, False],
    }
    Sweep(plain, vary, out=folder / "sweep").write()
    return folder
