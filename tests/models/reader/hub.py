"""A model hub on loopback that serves miniature models of the reader's two shapes."""

import hashlib
import json
import threading
from collections import Counter
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from safetensors.numpy import save

from fieldwright.models.reader.convert import SPAN_LINEARS
from fieldwright.models.reader.store import JUDGE_SOURCE, SPAN_SOURCE

WIDTH = 16
WORDS = ["<s>", "<pad>", "</s>", "<unk>", "red", "green", "light", "dark", "the", "door", "is"]
TOKENIZER = {
    "version": "1.0",
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {"type": "WordLevel", "vocab": {word: at for at, word in enumerate(WORDS)}, "unk_token": "<unk>"},
}


def _random(shapes):
    random = np.random.default_rng(0)
    return {name: random.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}


def _files(config, shapes):
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps(TOKENIZER).encode(),
        "model.safetensors": save(_random(shapes)),
    }


def _span_files():
    rows = {"word": len(WORDS), "position": 514, "token_type": 1}
    shapes = {f"roberta.embeddings.{name}_embeddings.weight": (count, WIDTH) for name, count in rows.items()}
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        shapes |= {f"roberta.{name}.LayerNorm.{part}": WIDTH for part in ("weight", "bias")}
    for name in (f"roberta.encoder.layer.0.{hub}" for stacked in SPAN_LINEARS.values() for hub in stacked):
        shapes |= {f"{name}.weight": (WIDTH, WIDTH), f"{name}.bias": WIDTH}
    return _files({"num_hidden_layers": 1, "num_attention_heads": 2, "pad_token_id": 1, "layer_norm_eps": 1e-5}, shapes)


def _judge_files():
    shapes = dict.fromkeys(["shared.weight", "lm_head.weight"], (len(WORDS), WIDTH))
    attention, feed = list("qkvo"), ["wi_0", "wi_1", "wo"]
    for side, sublayers in {
        "encoder": {"SelfAttention": attention, "DenseReluDense": feed},
        "decoder": {"SelfAttention": attention, "EncDecAttention": attention, "DenseReluDense": feed},
    }.items():
        shapes[f"{side}.final_layer_norm.weight"] = WIDTH
        shapes[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"] = (32, 2)
        for at, (name, maps) in enumerate(sublayers.items()):
            shapes[f"{side}.block.0.layer.{at}.layer_norm.weight"] = WIDTH
            shapes |= {f"{side}.block.0.layer.{at}.{name}.{each}.weight": (WIDTH, WIDTH) for each in maps}
    config = {"num_layers": 1, "num_decoder_layers": 1, "num_heads": 2, "relative_attention_max_distance": 128}
    return _files(config | {"vocab_size": len(WORDS), "decoder_start_token_id": 1}, shapes)


def write_adapter(path):
    shapes = {"head.weight": (3, WIDTH), "head.bias": 3}
    for name, stacked in SPAN_LINEARS.items():
        shapes |= {f"0.{name}.up": (WIDTH * len(stacked), 2), f"0.{name}.down": (2, WIDTH)}
    np.savez(path, **_random(shapes))


@contextmanager
def serve():
    """Gives the hub's address, and how often each file was downloaded."""
    files = {
        f"/{source.repository}/resolve/{source.revision}/{name}": (source.revision, content)
        for source, held in ((SPAN_SOURCE, _span_files()), (JUDGE_SOURCE, _judge_files()))
        for name, content in held.items()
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
