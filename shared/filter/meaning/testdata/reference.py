"""Prints what Hugging Face's libraries make of some texts, for real_test.go.

    reference.py MODEL < texts.jsonl > reference.jsonl

MODEL is the sentence model's name or folder. Each line of input has a "text", so the output can be fed back to renew
it. Each line of output adds the tokens, and the vector in ten-thousandths.
"""
import json
import sys

import torch
from sentence_transformers import SentenceTransformer

model = SentenceTransformer(sys.argv[1], device="cpu", model_kwargs={"dtype": torch.float32})
model.max_seq_length = 128

for line in sys.stdin:
    text = json.loads(line)["text"]
    tokens = model.tokenizer(text, truncation=True, max_length=128)["input_ids"]
    vector = [round(10_000 * value) for value in model.encode(text).tolist()]
    print(json.dumps({"text": text, "tokens": tokens, "vector": vector}, ensure_ascii=False, separators=(",", ":")))
