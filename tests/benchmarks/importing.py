"""Time `newsieve fetch` on a folder of saved feeds, start-up included, and weigh what it stores.

    python -m tests.benchmarks.importing FOLDER

Each feed is served from a loopback address of its own. Nothing that the feeds link to is requested.
"""

import argparse
import asyncio
import time
from pathlib import Path

from agent.store import articles, health
from tests.benchmarks.harness import EIGHT, hosts, private_store, seconds, subscribe


async def used_bytes(db):
    memory = await db.redis.info("memory")
    return memory["used_memory"] - memory["mem_clients_normal"]


async def main(folder):
    bodies = [path.read_bytes() for path in sorted(folder.iterdir())]
    async with hosts(len(bodies)) as sites:
        urls = [site.serve("/feed", body, headers={"ETag": '"1"'}) for site, body in zip(sites, bodies, strict=True)]
        async with private_store(EIGHT) as store:
            await subscribe(store.account, urls)
            print(f"stored and searchable  {await seconds(store.newsieve('fetch', '--no-sort')):6.2f} s")
        async with private_store(EIGHT) as store:
            db = store.account.db
            empty = await used_bytes(db)
            await subscribe(store.account, urls)
            print(f"stored and sorted      {await seconds(store.newsieve('fetch')):6.2f} s")
            print(f"nothing changed        {await seconds(store.newsieve('fetch')):6.2f} s")
            count = (await health.totals(db)).articles
            print(f"{count:,} articles, {(await used_bytes(db) - empty) / count:,.0f} bytes of Redis memory each")
            for edition, moment in enumerate(["as it is", "after retention has removed everything"], 2):
                for site, body in zip(sites, bodies, strict=True):  # other bytes, so that each is parsed again
                    site.serve("/feed", body + b"\n" * 4 * edition, headers={"ETag": f'"{edition}"'})
                print(f"new in a second reading, {moment}: {(await store.newsieve('fetch'))[0]['new']}")
                await articles.expire(db, time.time())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    asyncio.run(main(parser.parse_args().folder))
