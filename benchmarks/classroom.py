"""The server's memory over ten minutes of thirty visitors coming and going."""

import asyncio
import random
import time

import psutil

from benchmarks.measure import print_header, print_row
from benchmarks.servers import OURS, Session, running

SEATS, MINUTES = 30, 10
SCENES = ("", "data=spirals", "data=three_blobs", "data=circles&size=500", "data=iris&panel=none")
LEVEL = 1.05  # the last three minutes may hold this many times the memory of the three before


def main() -> bool:
    with running(OURS) as (url, process):
        megabytes, visits = asyncio.run(soak(url, psutil.Process(process.pid)))
    print_header(["minute", *map(str, range(1, MINUTES + 1))])
    print_row(["peak memory, MB", *(f"{value:.0f}" for value in megabytes)])
    growth = max(megabytes[-3:]) / max(megabytes[-6:-3])
    print(f"\n{visits} visits. The last three minutes hold {growth:.3f}× the three before.")
    return growth <= LEVEL


async def soak(url: str, server: psutil.Process) -> tuple[list[float], int]:
    end = time.monotonic() + 60 * MINUTES
    await (await Session.arrive(url)).socket.close()

    async def seat(hand: random.Random) -> int:
        """One visitor after another, each moving C every two seconds for up to a minute."""
        visits = 0
        await asyncio.sleep(hand.uniform(0, 10))
        while time.monotonic() < end:
            visitor = await Session.arrive(url, hand.choice(SCENES))
            leaves = min(end, time.monotonic() + hand.uniform(10, 60))
            while time.monotonic() < leaves:
                await visitor.move(round(hand.uniform(0.1, 100), 2))
                await asyncio.sleep(2)
            await visitor.socket.close()
            visits += 1
        return visits

    seats = asyncio.gather(*(seat(random.Random(k)) for k in range(SEATS)))
    peaks = [0.0] * MINUTES
    for second in range(60 * MINUTES):
        await asyncio.sleep(1)
        peaks[second // 60] = max(peaks[second // 60], server.memory_info().rss / 2**20)
    return peaks, sum(await seats)
