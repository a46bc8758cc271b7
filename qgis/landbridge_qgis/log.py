"""What the command says while it runs, passed on to the dialog."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsProcessingException, QgsProcessingFeedback

from . import words


class Log:
    def __init__(self, feedback: QgsProcessingFeedback, layer_names: dict[str, str]) -> None:
        self.feedback, self.layer_names = feedback, layer_names
        self.stage = ""
        self.summary = ""
        # How the answer is drawn, from the bottom up.
        self.layers: list[dict[str, Any]] = []

    def hear(self, event: str, content: Any) -> None:
        if event == "progress":
            if content["stage"] != self.stage:
                self.stage = content["stage"]
                self.feedback.setProgressText(self.stage.capitalize())
            self.feedback.setProgress(100 * content["done"] / max(content["total"], 1))
        elif event == "warning":
            self.feedback.pushWarning(words.sentence(content, self.layer_names))
        elif event == "error":
            raise QgsProcessingException(words.sentence(content, self.layer_names))
        elif event == "summary":
            self._show_summary([words.sentence(line, self.layer_names) for line in content])
        elif event == "layers":
            self.layers = content

    def _show_summary(self, lines: list[str]) -> None:
        self.summary = "\n".join(lines)
        for line in lines:
            # The rows of tables are indented. They need a fixed width, and spaces that the log will not merge.
            if line.startswith(" "):
                self.feedback.pushConsoleInfo(line.replace(" ", "\N{NO-BREAK SPACE}"))
            else:
                self.feedback.pushInfo(line)
