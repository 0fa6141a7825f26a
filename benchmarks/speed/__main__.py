"""Measures Deskhand beside its peers, on Linux, and prints Markdown tables.

Every conversation is checked from what the API and the platform saw. Sides take turns, and each figure is the
median of its passes. Only ratios within one run mean anything.
"""

import argparse

import uvloop

from benchmarks.speed.footprint import measure_footprint, soak
from benchmarks.speed.peers import compare_with_peers
from benchmarks.speed.platforms import compare_platforms
from benchmarks.speed.scale import measure_scale
from benchmarks.speed.workload import open_game
from deskhand.runtime.garbage import collect_less_often

PARTS = {
    "peers": compare_with_peers,
    "platforms": compare_platforms,
    "scale": measure_scale,
    "footprint": measure_footprint,
    "soak": soak,
}


async def main(options):
    async with open_game() as game:
        for part in options.only:
            if part != "soak" or options.soak_minutes:
                await PARTS[part](game, options)


parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
parser.add_argument("--passes", type=int, default=9)
parser.add_argument("--open", type=int, default=100_000, help="open conversations, for scale")
parser.add_argument("--soak-minutes", type=float, default=10, help="0 leaves the soak out")
collect_less_often()
uvloop.run(main(parser.parse_args()))
