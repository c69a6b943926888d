# The site. Quarto comes from the PATH or else from conda-forge, and KaTeX from npm, into .tools/.
KATEX := .tools/node_modules/katex
PORT ?= 8000

ifeq ($(shell command -v quarto),)
QUARTO := .tools/quarto/bin/quarto
WITH_QUARTO := micromamba run -p $(CURDIR)/.tools/quarto
endif

.PHONY: docs preview test-site

docs: .venv/dev $(QUARTO) $(KATEX)  ## Build the site in _docs; PAGES="nbs/index.ipynb" reruns only those
	$(WITH_QUARTO) $(BIN)/python tools/build_site.py $(PAGES)

preview: docs  ## Build the site and serve it
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _docs

test-site: docs  ## Check the site and JupyterLab in Chromium
	$(BIN)/pytest -o addopts= tests/site

.tools/quarto/bin/quarto:
	@command -v micromamba >/dev/null || { \
	  echo "The site needs Quarto. Install it (https://quarto.org/docs/get-started/),"; \
	  echo "or install micromamba (https://mamba.readthedocs.io) and make will fetch it."; exit 1; }
	micromamba create -q -y -p $(CURDIR)/.tools/quarto -c conda-forge "quarto=1.9"

$(KATEX):
	@command -v npm >/dev/null || { \
	  echo "The site needs npm, to fetch KaTeX. Install Node.js (https://nodejs.org)."; exit 1; }
	npm install --silent --prefix .tools --no-save --ignore-scripts katex@0.19
