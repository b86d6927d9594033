"""Talk to a model: the local reader or an LLM."""
