"""Prometheus metrics. They count over all users, so only one user's tokens may read them, and they name nobody."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from aiohttp import web
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.metrics_core import CounterMetricFamily, GaugeMetricFamily, Metric

from agent.service import status
from agent.service.context import Account
from agent.web.guard import bearer

routes = web.RouteTableDef()

GAUGES = {
    "articles": "Articles stored.",
    "unprepared_articles": "Articles waiting to be encoded and grouped.",
    "feeds": "Feeds that somebody subscribes to.",
    "failing_feeds": "Feeds whose last poll failed.",
    "users": "Users.",
    "redis_bytes": "Memory that Redis uses for data, other stores on the same server included.",
    "redis_resident_bytes": "Memory that Redis occupies.",
}
JOB_GAUGES = {
    "due": "Jobs waiting for a worker.",
    "running": "Jobs in hand.",
    "late_seconds": "How long the first job in line has been due.",
    "failing": "Jobs whose last attempt failed.",
}


@routes.get("/metrics")
@bearer
async def metrics(request: web.Request, account: Account) -> web.Response:
    if not await status.may_see_store(account):
        raise web.HTTPForbidden(text="Metrics need an API token of the user that the setting metrics_user names.")
    body = generate_latest(_Collector(await status.of_store(account.service)))
    return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})


@dataclass
class _Collector:
    store: status.StoreStatus

    def collect(self) -> Iterator[Metric]:
        store = self.store
        for name, meaning in GAUGES.items():
            yield GaugeMetricFamily(f"newsieve_{name}", meaning, getattr(store, name))
        yield CounterMetricFamily("newsieve_articles_received", "Articles ever given an id.", store.received_articles)
        yield GaugeMetricFamily("newsieve_problems", "Problems of the store, as in `status`.", len(store.problems))
        yield GaugeMetricFamily("newsieve_encoder_up", "0 while sorting goes by words alone.", int(store.has_encoder))
        for name, meaning in JOB_GAUGES.items():
            family = GaugeMetricFamily(f"newsieve_jobs_{name}", meaning, labels=["kind"])
            for kind, queue in store.jobs.items():
                family.add_metric([kind], getattr(queue, name))
            yield family
        yield from self._processes()

    def _processes(self) -> Iterator[Metric]:
        names, roles = ["role", "process"], Counter(process.role for process in self.store.processes)
        count = GaugeMetricFamily("newsieve_processes", "Running processes.", labels=["role"])
        memory = GaugeMetricFamily("newsieve_process_resident_bytes", "Memory that it occupies.", labels=names)
        cpu = CounterMetricFamily("newsieve_process_cpu_seconds", "Processor time used.", labels=names)
        done = CounterMetricFamily("newsieve_process_jobs", "Jobs done.", labels=[*names, "kind"])
        for role in "daemon", "worker":
            count.add_metric([role], roles[role])
        for process in self.store.processes:
            labels = [process.role, f"{process.host}:{process.pid}"]
            memory.add_metric(labels, process.resident_bytes)
            cpu.add_metric(labels, process.cpu_seconds)
            for kind in self.store.jobs:
                done.add_metric([*labels, kind], process.jobs.get(kind, 0))
        yield from (count, memory, cpu, done)
