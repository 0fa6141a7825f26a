"""Turns text into vectors with a sentence-embedding model on ONNX Runtime."""

import hashlib
import os
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from deskhand.errors import DeskhandError

Vectors = NDArray[np.float32]

MOST_TOKENS = 96
WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
SMALL_TALK = Path(__file__).with_name("small_talk.txt")
_ONES, _ZEROS = np.ones((1, MOST_TOKENS), np.int64), np.zeros((1, MOST_TOKENS), np.int64)
_PART_LENGTHS = np.sqrt(np.array([[0.7], [0.15], [0.15]], np.float32))


class NoEmbeddingModel(DeskhandError):
    def __init__(self, model: str, cause: str) -> None:
        super().__init__(
            f'The routing model "{model}" cannot be loaded ({" ".join(cause.split())[:160]}). Let this machine reach '
            "huggingface.co once, or set routing.model in config/desk.yaml to a folder that holds the model."
        )


class Embedder:
    """A vector has three equal parts: the mean, the highest and the lowest of the tokens' vectors.

    The mean says what a text is about, and the extremes keep the one word that tells two requests apart.
    Each is measured from the middle of `SMALL_TALK`, so that unrelated texts score near 0 with any model.
    `fingerprint` changes whenever the vectors would.
    """

    def __init__(self, weights: Path, tokenizer: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime  # type: ignore[import-untyped]
        import tokenizers
        from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

        # Pools of threads spin between messages, and save little on one short sentence.
        threadpool_limits(1, "blas")
        tokenizers.set_max_threads(1)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]

        settings = tokenizers.Tokenizer.from_file(tokenizer)
        settings.padding, settings.truncation = None, tokenizers.Truncation(MOST_TOKENS)
        self._tokenizer = settings.compile()

        pooled = [self._pool(text) for text in SMALL_TALK.read_text("utf-8").splitlines()]
        self._middle = np.mean(pooled, axis=0)
        self.small_talk = np.array([self._place(parts) for parts in pooled])
        self.fingerprint = hashlib.sha256(self.small_talk.tobytes()).hexdigest()

    def embed(self, text: str) -> Vectors:
        return self._place(self._pool(text))

    def _pool(self, text: str) -> Vectors:
        # One text at a time: a quantised model scales a batch as a whole, which would change each vector.
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": _ONES[:, : ids.size], "token_type_ids": _ZEROS[:, : ids.size]}
        [tokens] = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return np.array([tokens.sum(axis=0) / len(tokens), tokens.max(axis=0), tokens.min(axis=0)], np.float32)

    def _place(self, parts: Vectors) -> Vectors:
        return np.multiply(unit(parts - self._middle), _PART_LENGTHS, dtype=np.float32).ravel()


def unit(vectors: Vectors) -> Vectors:
    lengths = np.sqrt(np.vecdot(vectors, vectors))
    scaled: Vectors = vectors / np.maximum(lengths, np.float32(1e-9))[..., None]
    return scaled


def open_embedder(model: str, folder: Path) -> Embedder:
    """`model` is a folder, absolute or within the desk's `folder`, or else a name on Hugging Face."""
    own = folder / os.path.expanduser(model)  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    try:
        if own.is_dir():
            files = _find(lambda name: own / name if (own / name).is_file() else None)
        else:
            files = _find(partial(_cached, model)) or _find(partial(_downloaded, model))
        if files:
            return _load(*files)
    except Exception as error:  # The hub client and ONNX Runtime each raise many unrelated types.
        raise NoEmbeddingModel(model, str(error) or type(error).__name__) from error
    raise NoEmbeddingModel(model, f"found no {TOKENIZER} with {WEIGHTS[0]} or {WEIGHTS[-1]}")


_load = lru_cache(maxsize=2)(Embedder)


def _find(fetch: Callable[[str], Path | None]) -> tuple[Path, Path] | None:
    tokenizer = fetch(TOKENIZER)
    weights = tokenizer and next(filter(None, map(fetch, WEIGHTS)), None)
    return (weights, tokenizer) if weights and tokenizer else None


def _cached(model: str, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(model, name)
    return Path(found) if isinstance(found, str) else None


def _downloaded(model: str, name: str) -> Path | None:
    from huggingface_hub import file_exists, hf_hub_download

    # With no network, asking first fails at once, where a download would retry aloud for half a minute.
    return Path(hf_hub_download(model, name)) if file_exists(model, name) else None
