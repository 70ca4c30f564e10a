"""A sentence encoder by name. It gives the vectors that the command line's does, so a model runs in either."""

import contextlib
import functools
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ._errors import InputError
from ._process import named_authorities
from ._types import Embed

# Texts in one pass of the model. More take more memory and no less time.
PASS_SIZE = 16

# Nearly every sentence encoder takes so many tokens, and a tokeniser's own limit is often missing or absurd.
MOST_TOKENS = 512

WEIGHTS = "onnx/model.onnx"
FILES = ("config.json", "tokenizer.json", WEIGHTS)


class NamedEncoder:
    """`name` is a hub name or a folder. It holds nothing else, so it can be pickled, and each process loads it once."""

    def __init__(self, name: str, folder: str | None = None) -> None:
        if not name.strip():
            raise InputError("`embed` names no model. Give one, such as Xenova/all-MiniLM-L6-v2.", "embed")
        self.__name__ = name
        self._folder = folder or (str(Path(name).resolve()) if Path(name).is_dir() else None)

    @staticmethod
    def kept(name: str) -> "NamedEncoder | None":
        """Give a hub's encoder if it is already here. The name may come from a stranger's file, so nothing is fetched."""
        try:
            from huggingface_hub import try_to_load_from_cache
        except ImportError:
            return None
        weights = re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name) and try_to_load_from_cache(name, WEIGHTS)
        return NamedEncoder(name, str(Path(weights).parents[1])) if isinstance(weights, str) else None

    @property
    def cache_key(self) -> str:
        """All that its vectors depend on. A folder's weights can be replaced under the same name."""
        weights = Path(self._folder, WEIGHTS) if self._folder else None
        stamp = [weights.stat().st_size, weights.stat().st_mtime_ns] if weights and weights.exists() else None
        return json.dumps(["python", self.__name__, stamp])

    def __call__(self, texts: list[str]) -> Any:
        encode = _loaded(self.__name__, self._folder, self.cache_key)
        # Texts of like length need little padding.
        order = np.argsort([len(text) for text in texts], kind="stable")
        passes = [[texts[at] for at in order[start : start + PASS_SIZE]] for start in range(0, len(texts), PASS_SIZE)]
        return np.concatenate([encode(some) for some in passes])[np.argsort(order)]


@contextlib.contextmanager
def _trusting_named_authorities() -> Iterator[None]:
    """The hub's library obeys only one of the two variables, and which one depends on its version."""
    authorities = named_authorities()
    added = {
        name: authorities for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE") if authorities and name not in os.environ
    }
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            os.environ.pop(name, None)


@_trusting_named_authorities()
def _downloaded(name: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError

    def fetched(file: str) -> str:
        kept = try_to_load_from_cache(name, file)
        return kept if isinstance(kept, str) else str(hf_hub_download(name, file))

    if not isinstance(try_to_load_from_cache(name, WEIGHTS), str):
        # A large model keeps its weights in a second file. It comes first, so that a copy with weights is whole.
        with contextlib.suppress(EntryNotFoundError):
            fetched(f"{WEIGHTS}_data")
    settings, *_ = map(fetched, FILES)
    return str(Path(settings).parent)


@functools.lru_cache(maxsize=2)
def _loaded(name: str, folder: str | None, _key: str) -> Embed:
    try:
        import huggingface_hub  # noqa: F401
        import onnxruntime
        from tokenizers import Padding, Tokenizer, Truncation
    except ImportError as error:
        remedy = (
            'Install it with `pip install "fewlabel[embed]"`, or pass a function, or name a service with `embed_url`.'
        )
        raise InputError(f"`embed` runs a model by name with the package {error.name}. {remedy}", "embed") from None
    # These libraries have no common class of error.
    try:
        files = Path(folder or _downloaded(name))
        config = json.loads((files / "config.json").read_bytes())
        tokeniser = Tokenizer.from_file(str(files / "tokenizer.json"))
        session = onnxruntime.InferenceSession(files / WEIGHTS, providers=["CPUExecutionProvider"])
    except Exception as error:
        remedy = (
            f"The folder needs whole copies of {', '.join(FILES)}."
            if folder
            else "Check the name and the network. It must have ONNX weights, as Xenova/all-MiniLM-L6-v2 does."
        )
        raise InputError(f'Cannot load the model "{name}" ({str(error)[:200]}). {remedy}', "embed") from None
    # These families count positions from 2.
    offset = 2 if re.search("roberta|mpnet|camembert", config.get("model_type", "")) else 0
    positions = config.get("max_position_embeddings", MOST_TOKENS + offset) - offset
    tokeniser.truncation = Truncation(min(MOST_TOKENS, positions))
    tokeniser.padding = Padding(pad_id=config.get("pad_token_id") or 0)
    return functools.partial(_vectors, name, tokeniser.compile(), session)


def _vectors(name: str, tokeniser: Any, session: Any, texts: list[str]) -> Any:
    encodings = tokeniser.encode_batch(texts)
    fields = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
    inputs = {key: np.array([getattr(one, field) for one in encodings], np.int64) for key, field in fields.items()}
    names = [output.name for output in session.get_outputs()]
    wanted = next(
        (one for one in ("sentence_embedding", "last_hidden_state", "token_embeddings") if one in names), None
    )
    if wanted is None or not all(one.name in inputs for one in session.get_inputs()):
        raise InputError(f'The model "{name}" gives no vectors. Name a sentence encoder with `embed`.', "embed")
    (vectors,) = session.run([wanted], {one.name: inputs[one.name] for one in session.get_inputs()})
    if vectors.ndim == 3:
        vectors = np.einsum("tw,twd->td", inputs["attention_mask"].astype(np.float32), vectors)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def embed_from(options: dict[str, Any]) -> Embed | None:
    """Take the encoder that runs in Python out of a call's options. A service's is left for the engine."""
    embed = options.get("embed")
    if callable(embed):
        return options.pop("embed")  # type: ignore[no-any-return]
    if isinstance(embed, (str, os.PathLike)) and "embed_url" not in options:
        return NamedEncoder(os.fspath(options.pop("embed")))
    return None
