from tests.models.llm.wires import serve

__all__ = ["serve"]
