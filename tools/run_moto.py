"""Run moto's server with room to recurse: it does so for each term of an expression, and ours may have 250."""

import sys

import moto.server

sys.setrecursionlimit(10000)
moto.server.main()
