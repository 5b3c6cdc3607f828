"""The SAM CLI, with the test in place of Docker.

SAM reads the command line and the template, resolves a function's code, layers, environment and event, and
serves the API, all as usual. Where it would start a container, it posts those to the address in
FEEDME_TEST_RUNTIME, whose answer is the function's.
"""

import json
import os
import sys
import urllib.request
from unittest.mock import MagicMock

from samcli.cli.main import cli
from samcli.local.docker.container_client_factory import ContainerClientFactory
from samcli.local.lambdafn.runtime import LambdaRuntime


def invoke(_runtime, function, event, *_args, stdout, **_options):
    invocation = {
        "name": function.name,
        "runtime": function.runtime,
        "architecture": function.architecture,
        "bootstrap": os.path.join(function.code_abs_path, function.handler),
        "layers": [layer.codeuri for layer in function.layers],
        "variables": function.env_vars.resolve(),
        "event": json.loads(event),
    }
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(os.environ["FEEDME_TEST_RUNTIME"], json.dumps(invocation).encode()) as answer:
        stdout.write_str(answer.read().decode())
    stdout.flush()


LambdaRuntime.invoke = invoke
ContainerClientFactory.create_client = MagicMock()
cli(sys.argv[1:], prog_name="sam")
