"""The lines that load an exported table."""

import csv

with open("schedule.csv", newline="", encoding="utf-8") as file:
    steps: dict[int, dict[str, dict[str, float]]] = {}
    for row in csv.DictReader(file):
        step, group = int(row.pop("step")), row.pop("group")
        steps.setdefault(step, {})[group] = {channel: float(cell) for channel, cell in row.items() if cell}


def values_at(step: int) -> dict[str, dict[str, float]]:
    """Each group's values at an update, counted from 0. Past the end the last ones hold."""
    return steps[min(step, len(steps) - 1)]
