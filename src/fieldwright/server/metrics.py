"""What the server reports to Prometheus."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600)


class Metrics:
    """The metrics of one server."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "fieldwright_requests", "Requests answered.", ["method", "route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "fieldwright_request_seconds", "Time taken to answer.", ["route"], buckets=_SECONDS, registry=registry
        )
        self.in_flight = Gauge("fieldwright_requests_in_flight", "Requests in hand.", registry=registry)
        self.extractions = Counter(
            "fieldwright_extractions", "Extractions, by `ok` or the error's code.", ["outcome"], registry=registry
        )
        self.documents = Gauge("fieldwright_documents", "Documents in the store.", ["status"], registry=registry)
