import os

from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.network_guard"]

# The tests run side by side, so each keeps to one core, and none may fail for being kept waiting.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")
