about: Python libraries and scripts
marks: [pyproject.toml, setup.py, setup.cfg, requirements.txt, "*.py"]
skip: [venv/, dist/, build/, "*.egg-info/", .tox/, .mypy_cache/, .pytest_cache/, .ruff_cache/, poetry.lock, uv.lock]
caches: [$CACHE/pip, $CACHE/uv]
verify:
  - {run: pytest -q, when: pytest.ini}
  - {run: pytest -q, when: conftest.py}
  - {run: pytest -q, when: pyproject.toml, containing: pytest}
  - {run: python3 -m pytest -q, on_windows: python -m pytest -q, when: tests}
