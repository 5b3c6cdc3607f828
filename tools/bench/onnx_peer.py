"""ONNX Runtime's side of the meaning benchmark, on one core.

    onnx_peer.py FOLDER

FOLDER has quantized.onnx and tokenizer.json. For each line {"text": ...} of standard input this prints
its number of tokens, the seconds that encoding took, and the vector.
"""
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
session = onnxruntime.InferenceSession(f"{sys.argv[1]}/quantized.onnx", options)

for line in sys.stdin:
    text = json.loads(line)["text"]
    began = time.perf_counter()
    ids = numpy.array([tokenizer.encode(text).ids], dtype=numpy.int64)
    vector = session.run(None, {"input_ids": ids})[0][0]
    seconds = time.perf_counter() - began
    print(json.dumps({"tokens": ids.shape[1], "seconds": seconds, "vector": vector.tolist()}), flush=True)
