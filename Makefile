UV := $(or $(shell command -v uv),.tools/bin/uv)
PYTHON ?= python3
BIN := .venv/bin
MEALPY := .venv/mealpy
# The folders of tests that compile no kernel.
FAST := $(addprefix tests/,doe2vec landscapes packaging performance promises readers warehouse)

.PHONY: run dev test test-fast test-slow test-mealpy check install

run: install
	@$(BIN)/cecatlas run $(STUDY)

dev: install
	$(BIN)/cecatlas dev

test: install
	$(BIN)/pytest -n 2 --dist loadgroup --no-loadscope-reorder -m "not slow" $(TESTS)

test-fast: install
	$(BIN)/pytest -n 2 --dist loadfile -m "not slow and not end_to_end" $(FAST)

test-slow: install $(if $(TESTS),,test-mealpy)
	$(BIN)/pytest -n 2 --dist loadfile -m slow $(TESTS)

test-mealpy: $(MEALPY)/installed
	$(MEALPY)/bin/python -m pytest tests/users/with_mealpy.py

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON) .venv
	$(UV) pip install --quiet --python .venv --compile-bytecode -c constraints.txt -e '.[dev]'
	$(BIN)/python -m compileall -q analytics data migrations models orchestration sql transforms
	touch $@

# mealpy asks for NumPy 1 but runs on ours. Its environment holds mealpy alone, and finds all else
# in .venv, so it uses the same compiled kernels.
$(MEALPY)/installed: tests/users/mealpy.txt .venv/installed
	$(UV) venv --quiet --allow-existing --python $(PYTHON) $(MEALPY)
	$(UV) pip install --quiet --python $(MEALPY) --compile-bytecode --no-deps -r $<
	$(BIN)/python -c 'import site; print(f"import site; site.addsitedir({site.getsitepackages()[0]!r})")' \
		> "$$($(MEALPY)/bin/python -c 'import site; print(site.getsitepackages()[0])')/cecatlas.pth"
	touch $@

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet -c constraints.txt uv
