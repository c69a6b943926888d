"""Run notebooks and save their outputs, with explorers drawn as still figures."""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbdev.clean import nbdev_clean


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, record_timing=False, store_widget_state=False).execute(cwd=path.parent)
    nbformat.write(notebook, path)
    nbdev_clean.__wrapped__(fname=str(path))


if __name__ == "__main__":
    os.environ.setdefault("LOCALSMOOTH_EXPLORERS", "still")
    for name in sys.argv[1:]:
        print(name, flush=True)
        refresh(Path(name))
