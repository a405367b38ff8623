"""Draws the benchmark's reports as an SVG: chart.py REPORT.json... > docs/performance.svg"""

import json
import math
import sys
from html import escape
from pathlib import Path

MOVERS = [
    ("claim", "Footing claim", "#1f6fb2"),
    ("detour", "Detour", "#9aa3ab"),
    ("walk", "Footing walk", "#1f6fb2"),
    ("bullet", "Bullet", "#9aa3ab"),
]
# The axis runs from 100 ns to 100 µs.
DECADES = ["100 ns", "1 µs", "10 µs", "100 µs"]
# In pixels.
LEFT, DECADE, ROW, TOP, WIDTH = 130, 170, 22, 44, 780


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def level_rows(path: str, top: int) -> list[str]:
    report = json.loads(Path(path).read_text(encoding="utf-8"))
    parts = [text(12, top + 14, Path(report["level"]).name, 'font-weight="bold"')]
    for row, (key, title, colour) in enumerate(MOVERS, 1):
        ns = report["moves"][key]["ns_per_move"]
        y, width = top + row * ROW, max(math.log10(ns / 100), 0) * DECADE
        parts += [
            text(LEFT - 8, y + 13, title, 'text-anchor="end"'),
            f'<rect x="{LEFT}" y="{y}" width="{width:.0f}" height="17" fill="{colour}"/>',
            text(LEFT + width + 6, y + 13, f"{ns:,.0f} ns"),
        ]
    return parts


def chart(paths: list[str]) -> str:
    level_height = (len(MOVERS) + 1) * ROW + 6
    bottom = TOP + len(paths) * level_height
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 30}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(12, 24, "CPU time for one move, on a log scale; shorter is faster", 'font-size="15"'),
    ]
    for decade, label in enumerate(DECADES):
        x = LEFT + decade * DECADE
        parts.append(f'<path d="M{x} {TOP}V{bottom}" stroke="#e3e6e9"/>')
        parts.append(text(x, bottom + 18, label, 'text-anchor="middle"'))
    for index, path in enumerate(paths):
        parts += level_rows(path, TOP + index * level_height)
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    print(chart(sys.argv[1:]))
