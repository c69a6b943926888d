"""Code imports only from its own layer and the layers before it."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LAYERS = ["support", "data", "viz", "theory", "engine", "smoothers", "densities"]
LAYERS += ["inference", "selection", "estimators"]
# Modules that keep a short public name. The rest of the top level comes last.
HOMES = {"datasets": "data", "plots": "viz", "widgets": "viz"}


def layer(module):
    folder = f"{module}.".split(".")[1]
    return [*LAYERS, folder].index(HOMES.get(folder, folder))


def test_imports_run_one_way():
    wrong, seen = [], 0
    for path in ROOT.glob("localsmooth/**/*.py"):
        *folders, name = path.relative_to(ROOT).with_suffix("").parts
        package = ".".join(folders)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                target = resolve_name("." * node.level + (node.module or ""), package)
                seen += (own := target.startswith("localsmooth"))
                if own and layer(target) > layer(f"{package}.{name}"):
                    wrong.append(f"{package}.{name} imports {target}")
    assert seen > 100
    assert not wrong


def test_a_first_fit_loads_no_large_library():
    code = """
import sys, numpy as np, localsmooth as ls
ls.smooth(x := np.arange(99), np.cos(x)).band()
large = {"numba", "matplotlib", "ipywidgets", "pandas", "sklearn.metrics"}
large |= {"scipy.stats", "scipy.integrate", "scipy.optimize", "scipy.spatial"}
print(*large & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
