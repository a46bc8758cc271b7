"""Finding the landbridge command, and running it. Its arguments are a list, so no shell ever reads them."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess  # nosec B404
import tempfile
import threading
import time
from pathlib import Path
from typing import Any, Callable

from processing.core.ProcessingConfig import ProcessingConfig
from qgis.core import QgsProcessingException, QgsProcessingFeedback

FOLDER = Path(__file__).parent
# What `landbridge describe` printed when the plug-in was packed. With it the dialogs open even where the
# command is missing, and so can say what is wrong.
DESCRIPTION = json.loads((FOLDER / "description.json").read_text(encoding="utf-8"))
SETTING = "LANDBRIDGE_COMMAND"

REMEDY = (
    "Install the plug-in's zip for this system, which has the command inside, or name the command of "
    f"landbridge {DESCRIPTION['version']} in Settings > Options > Processing > Providers > landbridge."
)
# A cancelled command has this many seconds to remove its unfinished files before it is killed.
GRACE = 2.0
# Windows would otherwise open a console for each run.
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class Command:
    """The command that the plug-in was made for."""

    def __init__(self) -> None:
        self.path = _locate()
        try:
            description = self.ask(["describe"])
        except OSError as error:
            raise QgsProcessingException(
                f"The landbridge command {self.path} cannot be started: {error.strerror}. {REMEDY}"
            ) from None
        if description != DESCRIPTION:
            version = description.get("version") if isinstance(description, dict) else None
            found = (
                f"is another build of landbridge, of version {version}" if version else "is another program"
            )
            raise QgsProcessingException(
                f"The command {self.path} does not match this plug-in: it {found}. {REMEDY}"
            )

    def ask(self, arguments: list[str]) -> Any:
        """The JSON that a short run prints, or None if it fails."""
        with contextlib.suppress(subprocess.SubprocessError, ValueError):
            printed = subprocess.check_output(  # nosec B603
                [self.path, *arguments],
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                creationflags=NO_WINDOW,
                timeout=60,
            )
            return json.loads(printed)
        return None

    def run(
        self, arguments: list[str], hear: Callable[[str, Any], None], feedback: QgsProcessingFeedback
    ) -> Any:
        """Gives `hear` each event's name and content. Returns the JSON answer, or None after a cancel."""
        stray_lines = []
        # The answer goes to a file, since a second pipe could fill while the first is being read.
        with tempfile.TemporaryFile() as answer:
            with subprocess.Popen(  # nosec B603
                [self.path, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=answer,
                stderr=subprocess.PIPE,
                env={**os.environ, "LANDBRIDGE_EVENTS": "1"},
                creationflags=NO_WINDOW,
                encoding="utf-8",
                errors="replace",
            ) as process:
                threading.Thread(target=_kill_if_cancelled, args=(process, feedback), daemon=True).start()
                for line in process.stderr or ():
                    # Leaving closes the pipe, which tells the command to stop.
                    if feedback.isCanceled():
                        break
                    if line.startswith('{"'):
                        hear(*json.loads(line).popitem())
                    else:
                        stray_lines.append(line)
            if feedback.isCanceled():
                return None
            if process.returncode != 0:
                cause = "".join(stray_lines).strip() or "it may have run out of memory"
                raise QgsProcessingException(f"landbridge ended with status {process.returncode}: {cause}")
            answer.seek(0)
            return json.load(answer)


def _locate() -> str:
    named = ProcessingConfig.getSetting(SETTING)
    if named:
        return str(named)
    inside = FOLDER / "bin" / ("landbridge.exe" if os.name == "nt" else "landbridge")
    if inside.is_file():
        # QGIS unpacks a zip without its permissions. If they cannot be set, starting the command says so.
        if not os.access(inside, os.X_OK):
            with contextlib.suppress(OSError):
                inside.chmod(inside.stat().st_mode | 0o100)
        return str(inside)
    # On Windows, `shutil.which` would also take a batch file, or a program in the current folder.
    for folder in filter(os.path.isabs, os.get_exec_path()):
        if os.path.isfile(on_path := os.path.join(folder, inside.name)):
            return on_path
    raise QgsProcessingException(f"The landbridge command was not found. {REMEDY}")


def _kill_if_cancelled(process: subprocess.Popen[str], feedback: QgsProcessingFeedback) -> None:
    # QGIS may delete the feedback as soon as the process has ended.
    with contextlib.suppress(RuntimeError):
        while process.poll() is None:
            if feedback.isCanceled():
                time.sleep(GRACE)
                process.kill()
            time.sleep(0.05)
