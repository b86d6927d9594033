pytest_plugins = ["tests.network_guard"]
