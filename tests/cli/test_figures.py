import json

import numpy as np
import pytest

from dejalu.cli.similarity.figures import Figures, show


@pytest.mark.parametrize("count", [0, 1, 10_000, 10_001])
def test_figures_are_written_as_the_json_module_would(tmp_path, capsys, count):
    rng, names = np.random.default_rng(0), ['a, "b"', "žluť\n\ud800", "c\\"]
    rows, columns = rng.integers(len(names), size=(2, count))
    values = rng.normal(size=count).astype(np.float32)
    show(Figures(names, names[::-1], rows, columns, values), tmp_path / "o.json")
    expected = [
        {"first": names[row], "second": names[::-1][column], "similarity": float(value)}
        for row, column, value in zip(rows, columns, values, strict=True)
    ]
    written = (tmp_path / "o.json").read_text("ascii")
    assert written.split("\n") == [*json.dumps(expected, indent=1).split("\n"), ""]
    assert (f"and {count - 50:,} more" in capsys.readouterr().out) == (count > 50)
