#!/usr/bin/env bash
# Puts Python 3.9 and Pyodide in .tools, where the tests beside this file look for them.
set -euo pipefail
root="$(cd "$(dirname "$0")/../.." && pwd)"
old="$root/.tools/python3.9" browser="$root/.tools/pyodide"

[ -d "$old" ] || micromamba create --quiet --yes --prefix "$old" --channel conda-forge python=3.9
"$root/.venv/bin/uv" pip install --quiet --python "$old/bin/python" ipython ipywidgets matplotlib pandas

npm install --silent --no-save --prefix "$browser" pyodide@314
"$root/.venv/bin/python" -m pip download --quiet --dest "$browser" --only-binary :all: \
  --python-version 3.14 --platform pyemscripten_2026_0_wasm32 numpy==2.6.0
