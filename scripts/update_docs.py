"""Runs the `console` examples of the README and the manual, and writes their output and figures back.

It uses the `landbridge` command on the PATH. Read the difference before you commit it.
"""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)


def update(page: Path, folder: Path) -> None:
    def output_of(command: str) -> str:
        command = command.replace("cargo run -q --release --", "landbridge")
        return subprocess.check_output(command, shell=True, cwd=folder, text=True)

    def rerun(block: re.Match[str]) -> str:
        runs = (f"$ {command}\n{output_of(command)}" for command in COMMAND.findall(block[1]))
        return f"```console\n{''.join(runs)}```"

    text = BLOCK.sub(rerun, page.read_text())
    page.write_text(text)
    for link in re.findall(r"\]\(([^)]+\.png)\)", text):
        if (drawn := folder / Path(link).name).exists():
            shutil.copy(drawn, page.parent / link)


def main() -> None:
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / "examples", Path(folder) / "examples")
            update(page, Path(folder))


if __name__ == "__main__":
    main()
