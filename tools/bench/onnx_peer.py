"""ONNX Runtime's side of the meaning benchmark, on one core.

    onnx_peer.py FOLDER

FOLDER has model.onnx and tokenizer.json. For each line {"text": ...} of standard input this prints the text, its
number of tokens, the seconds that encoding took, and the vector as FeedMe stores it: signed bytes, in base64.
"""
import base64
import json
import sys
import time

import numpy
import onnxruntime
import tokenizers

tokenizer = tokenizers.Tokenizer.from_file(f"{sys.argv[1]}/tokenizer.json")
tokenizer.no_padding()
tokenizer.enable_truncation(128)
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(f"{sys.argv[1]}/model.onnx", options)

for line in sys.stdin:
    text = json.loads(line)["text"]
    began = time.perf_counter()
    ids = numpy.array([tokenizer.encode(text).ids], dtype=numpy.int64)
    inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
    vector = session.run(None, inputs)[0][0].mean(axis=0)
    seconds = time.perf_counter() - began
    signed_bytes = numpy.round(vector / numpy.abs(vector).max() * 127).astype(numpy.int8)
    encoded = base64.b64encode(signed_bytes.tobytes()).decode()
    print(json.dumps({"text": text, "tokens": ids.shape[1], "seconds": seconds, "vector": encoded}), flush=True)
