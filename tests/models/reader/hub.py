"""A model hub on loopback that serves a miniature of the reader's models."""

import hashlib
import json
import threading
from collections import Counter
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from safetensors.numpy import save

from fieldwright.models.reader.convert import LINEARS
from fieldwright.models.reader.store import BASES
from training.reader.graph import Shape, graph

SHAPE = Shape(layers=1, width=16, heads=2, epsilon=1e-5, outputs=8)
WORDS = ["<s>", "<pad>", "</s>", "<unk>", "red", "green", "light", "dark", "the", "door", "is", "|", ":"]
TOKENIZER = {
    "version": "1.0",
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {"type": "WordLevel", "vocab": {word: at for at, word in enumerate(WORDS)}, "unk_token": "<unk>"},
}
_SIZES = {"attend": (1, 1), "merge": (1, 1), "widen": (4, 1), "narrow": (1, 4)}


def _random(shapes):
    random = np.random.default_rng(0)
    return {name: random.normal(0, 0.3, shape).astype(np.float32) for name, shape in shapes.items()}


def model_files():
    width, rows = SHAPE.width, {"word": len(WORDS), "position": 514, "token_type": 1}
    shapes = {f"roberta.embeddings.{name}_embeddings.weight": (count, width) for name, count in rows.items()}
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        shapes |= {f"roberta.{name}.LayerNorm.{part}": width for part in ("weight", "bias")}
    for name, (outputs, inputs) in _SIZES.items():
        for hub in (f"roberta.encoder.layer.0.{each}" for each in LINEARS[name]):
            shapes |= {f"{hub}.weight": (outputs * width, inputs * width), f"{hub}.bias": outputs * width}
    return {
        "config.json": json.dumps({"model_type": "roberta", "num_hidden_layers": 1}).encode(),
        "tokenizer.json": json.dumps(TOKENIZER).encode(),
        "model.safetensors": save(_random(shapes)),
    }


def write_adapters(folder):
    width = SHAPE.width
    shapes, peaks = {"head.weight": (SHAPE.outputs, width), "head.bias": SHAPE.outputs}, {}
    shapes |= {
        f"{name}.{part}": width for name in ("embedded", "0.merged", "0.narrowed") for part in ("weight", "bias")
    }
    for name, (outputs, inputs) in _SIZES.items():
        rows, columns = outputs * width * len(LINEARS[name]), inputs * width
        shapes |= {f"0.{name}.weight.up": (rows, 2), f"0.{name}.weight.down": (2, columns), f"0.{name}.bias": rows}
        peaks[f"0.{name}.weight.peaks"] = np.ones(columns)
    for name in BASES:
        np.savez(folder / f"{name}.npz", graph=np.frombuffer(graph(SHAPE), np.uint8), **peaks, **_random(shapes))


@contextmanager
def serve():
    """Gives the hub's address, and how often each file was downloaded."""
    files = {
        f"/{source.repository}/resolve/{source.revision}/{name}": (source.revision, content)
        for source in BASES.values()
        for name, content in model_files().items()
    }
    downloads = Counter()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            if self.path not in files:
                return self.send_error(404)
            revision, content = files[self.path]
            self.send_response(200)
            self.send_header("X-Repo-Commit", revision)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            if self.path in files:
                downloads[self.path] += 1
                self.wfile.write(files[self.path][1])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", downloads
        server.shutdown()
