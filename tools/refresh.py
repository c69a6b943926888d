"""Run notebooks and save their outputs. The landing page also becomes README.md."""

import base64
import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbdev.clean import nbdev_clean
from traitlets.config import Config

ROOT = Path(__file__).resolve().parents[1]
LANDING_PAGE = ROOT / "nbs/index.ipynb"
README_FIGURE = "nbs/readme.png"


def is_transient(output) -> bool:
    """Whether this is a progress bar or the notice of compiling, which depend on the machine."""
    starts = ("\r", "\n", "\x1b[A", "localsmooth: compiling")  # A nested bar moves the cursor.
    return output.get("name") == "stderr" and output.text.startswith(starts)


def execute(path: Path, explorers: str, *kernel_arguments: str):
    """The notebook at `path`, freshly run, with its explorers shown in the given mode."""
    notebook = nbformat.read(path, as_version=4)
    with TemporaryDirectory() as sockets:
        client = NotebookClient(
            notebook,
            record_timing=False,
            store_widget_state=False,
            extra_arguments=["--log-level=ERROR", *kernel_arguments],
            # Jupyter picks TCP ports before the kernel binds them, so another process can take one.
            config=Config(KernelManager={"transport": "ipc", "ip": f"{sockets}/kernel"}),
        )
        client.execute(cwd=path.parent, env=os.environ | {"LOCALSMOOTH_EXPLORERS": explorers})
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not is_transient(output)]
    return notebook


def readme(notebook) -> tuple[str, bytes]:
    """The landing page as Markdown for the repository's root, and its one figure."""
    parts, figure = ["<!-- Made from nbs/index.ipynb by `make sync`. -->"], b""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            parts.append(re.sub(r"\]\((?=[\w/]+\.ipynb)", "](nbs/", cell.source))
        elif cell.cell_type == "code":
            code = re.sub(r"^#\|.*\n", "", cell.source, flags=re.MULTILINE)
            parts.append(f"```python\n{code}\n```")
            for output in cell.outputs:
                if "image/png" in output.get("data", {}):
                    figure = base64.b64decode(output.data["image/png"])
                    alt = re.search(r'fig-alt: "(.*)"', cell.source)[1]
                    parts.append(f"![{alt}]({README_FIGURE})")
    return "\n\n".join(parts) + "\n", figure


def refresh(path: Path) -> None:
    notebook = execute(path, "still")
    nbformat.write(notebook, path)
    nbdev_clean.__wrapped__(fname=str(path))
    if path.resolve() == LANDING_PAGE:
        text, figure = readme(notebook)
        (ROOT / "README.md").write_text(text, encoding="utf-8")
        (ROOT / README_FIGURE).write_bytes(figure)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(name, flush=True)
        refresh(Path(name))
