"""all-MiniLM-L6-v2 on ONNX Runtime: a small, real embedding model that needs neither torch nor an API key.

Needs `pip install onnxruntime "tokenizers>=1" huggingface_hub`. The first run downloads 90 MB.
"""

import numpy
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"  # the ONNX build of sentence-transformers/all-MiniLM-L6-v2
MAX_TOKENS = 256  # the model ignores the rest of a longer text

_tokenizer_config = Tokenizer.from_pretrained(MODEL)
_tokenizer_config.padding = _tokenizer_config.truncation = None
_tokenizer = _tokenizer_config.compile()
_session = InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))


def count_tokens(text: str) -> int:
    return len(_tokenizer.encode(text).ids)


def embed(text: str) -> list[float]:
    """Return the mean of the token vectors, normalized to unit length."""
    *tokens, end_token = _tokenizer.encode(text).ids
    ids = numpy.array([[*tokens[: MAX_TOKENS - 1], end_token]], dtype=numpy.int64)
    inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
    vector = _session.run(None, inputs)[0][0].mean(axis=0)
    return (vector / numpy.linalg.norm(vector)).tolist()
