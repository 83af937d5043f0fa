"""The evaluation report: one page that shows how good a model is and where it goes wrong."""

import os

import numpy as np

from gbhlfd.evaluation.results import ClipResults
lazy from gbhlfd.output.page import write_page
lazy from gbhlfd.output.report_charts import class_size_chart, learning_curve_chart
lazy from gbhlfd.output.thumbnails import filmstrip

_PICTURES_PER_MISTAKE = 3


def write_report(results: ClipResults, path: str | os.PathLike[str]) -> None:
    """Write a self-contained HTML page. The clips of the worst mistakes are read for pictures."""
    write_page(
        path,
        "report.html",
        results=results,
        figures=results.as_json(),
        cells=np.argwhere(results.confusion).tolist(),
        learning_curve=learning_curve_chart(results),
        class_sizes=class_size_chart(results),
        mistakes=[
            (mistake, filmstrip(results.clip_of(mistake.video), _PICTURES_PER_MISTAKE))
            for mistake in results.worst_mistakes
        ],
    )
