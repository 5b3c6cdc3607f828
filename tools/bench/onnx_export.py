"""Converts the sentence model for ONNX Runtime, and quantizes it the way that its manual advises for transformers.

    onnx_export.py FOLDER

FOLDER has config.json and model.safetensors, and gets quantized.onnx.
"""
import sys
import tempfile
from pathlib import Path

import numpy
import onnxruntime
import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic


class FirstToken(torch.nn.Module):
    """One text needs no padding, so the peer is spared a mask for it."""

    def __init__(self, folder):
        super().__init__()
        self.model = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32, attn_implementation="eager")

    def forward(self, input_ids):
        return self.model(input_ids=input_ids).last_hidden_state[:, 0]


folder = Path(sys.argv[1])
with tempfile.TemporaryDirectory(dir=folder) as scratch:
    exact, quantized = Path(scratch, "exact.onnx"), Path(scratch, "quantized.onnx")
    example = torch.ones((1, 128), dtype=torch.int64)
    model = FirstToken(folder).eval()
    torch.onnx.export(model, (example,), exact, dynamo=False, opset_version=17,
                      input_names=["input_ids"], dynamic_axes={"input_ids": {1: "tokens"}})

    # The export traces one length, so make sure that it holds for another.
    other = torch.arange(1000, 1090).unsqueeze(0)
    exported = onnxruntime.InferenceSession(exact).run(None, {"input_ids": other.numpy()})[0]
    numpy.testing.assert_allclose(exported, model(other).detach().numpy(), atol=0.01)

    quantize_dynamic(exact, quantized, weight_type=QuantType.QInt8)
    quantized.rename(folder / quantized.name)
