"""What the command says while it runs, passed on to the dialog."""

from __future__ import annotations

import time
from typing import Any

from qgis.core import QgsProcessingException, QgsProcessingFeedback

from .words import Words

# QGIS adds each stage that it shows to the log, so they are shown at least so many seconds apart.
PAUSE = 1.0


class Log:
    def __init__(self, feedback: QgsProcessingFeedback, words: Words, layer_names: dict[str, str]) -> None:
        self.feedback, self.words, self.layer_names = feedback, words, layer_names
        self.stage, self.stage_time = "", time.monotonic()
        self.summary: list[str] = []
        # How the answer is drawn, from the bottom up.
        self.layers: list[dict[str, Any]] = []

    def hear(self, event: str, content: Any) -> None:
        if event == "progress":
            if content["stage"] != self.stage and time.monotonic() - self.stage_time >= PAUSE:
                self.stage, self.stage_time = content["stage"], time.monotonic()
                self.feedback.setProgressText(self.stage.capitalize())
            self.feedback.setProgress(100 * content["done"] / max(content["total"], 1))
        elif event == "warning":
            self.feedback.pushWarning(self.words.sentence(content, self.layer_names))
        elif event == "error":
            raise QgsProcessingException(self.words.sentence(content, self.layer_names))
        elif event == "summary":
            self.summary = [self.words.sentence(line, self.layer_names) for line in content]
        elif event == "layers":
            self.layers = content


def show_summary(lines: list[str], feedback: QgsProcessingFeedback) -> None:
    for line in lines:
        # The rows of tables are indented. They need a fixed width, and spaces that the log will not merge.
        if line.startswith(" "):
            feedback.pushConsoleInfo(line.replace(" ", "\N{NO-BREAK SPACE}"))
        else:
            feedback.pushInfo(line)
