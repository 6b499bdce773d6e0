"""Training, as the commands show it."""

import shlex
import sys
from typing import Any

import mobzoo_training
from mobzoo_app import display
from mobzoo_training import Summary


def train(game: str, **request: Any) -> Summary:
    reports: list[Summary] = []
    try:
        with display.progress_bar(f"training {display.printable(game)}") as show:

            def report(summary: Summary) -> None:
                reports[1:] = [summary]  # the first and the latest
                speed = f", {summary.samples_per_second:,.0f}/s" if summary.samples else ""
                show(summary.spent, f"{summary.samples:,} samples{speed}")

            summary = mobzoo_training.train(game, **request, progress=report)
    except KeyboardInterrupt:
        if reports:
            command = shlex.join(["mobzoo", "train", game, "--resume", reports[0].agent])
            print(display.printable(f"Stopped and saved. To go on: {command}"), file=sys.stderr)
        raise
    if reports[0].spent == 1:
        print(
            "This run's budget is spent; a larger --minutes or --steps extends it.", file=sys.stderr
        )
    return summary


def print_summary(summary: Summary) -> None:
    print(
        f"Trained on {summary.samples:,} samples in {summary.seconds:,.0f} s "
        f"({summary.samples_per_second:,.0f} a second)."
    )


def print_folder(summary: Summary) -> None:
    print(display.printable(f"The run is saved in {summary.run}"))
    if summary.agent != str(summary.run):
        print(display.printable(f"Name its agent as {shlex.quote(summary.agent)}"))
