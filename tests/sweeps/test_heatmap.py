import numpy as np

from langevo_tui.charts.spans import to_text, width_of
from langevo_tui.heatmap import heat_map


def test_cells_show_their_numbers_with_the_first_row_lowest():
    means = np.array([[0.0, 0.5], [1.0, np.nan]])
    lines = to_text(heat_map(means, ["a", "[red]b"], ["x", "y"], 50, 10)).plain.splitlines()
    assert lines[0].startswith("[red]b┤100███")
    assert lines[0].split()[-1] == "–"
    assert lines[1].startswith("     a┤  0···")
    assert lines[1].split()[-1].startswith("50▒")
    assert lines[2].split() == ["x", "y"]


def test_a_large_grid_is_averaged_to_fit():
    labels = [str(number) for number in range(300)]
    lines = heat_map(np.indices((300, 300)).sum(0) % 2.0, labels, labels, 40, 12, selected=(0, 0))
    assert [width_of(line) for line in lines] == [40] * 12
    assert to_text(lines[9:10]).plain == "  0┤◆" + "▒" * 35
