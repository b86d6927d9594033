"""Write, parse and navigate JSON, YAML, XML, TOML and CSV."""
