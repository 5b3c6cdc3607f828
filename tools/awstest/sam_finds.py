"""Print the functions and routes that `sam local` finds in a template.

The commands themselves ask for Docker before they say, so this calls the code that they use.
"""

import json
import os
import sys

from samcli.lib.providers.api_provider import ApiProvider
from samcli.lib.providers.sam_function_provider import SamFunctionProvider
from samcli.lib.providers.sam_stack_provider import SamLocalStackProvider

stacks, _ = SamLocalStackProvider.get_stacks(sys.argv[1])
provider = SamFunctionProvider(stacks)
functions = {}
for name in ("schedule", "poll", "classify", "deliver", "train", "api"):
    function = provider.get(name)  # as `sam local invoke NAME` does
    functions[name] = {
        "runtime": function.runtime,
        "bootstrap": os.path.join(function.codeuri, function.handler),
        "variables": function.environment["Variables"],
    }
routes = [
    {"function": provider.get(route.function_name).name, "path": route.path, "format": route.payload_format_version}
    for route in ApiProvider(stacks).routes
]
json.dump({"functions": functions, "routes": routes}, sys.stdout)
