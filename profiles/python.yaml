about: Python libraries and scripts
marks: [pyproject.toml, setup.py, setup.cfg, requirements.txt, "*.py"]
skip: [venv/, dist/, build/, "*.egg-info/", .tox/, .mypy_cache/, .pytest_cache/, .ruff_cache/, poetry.lock, uv.lock]
extensions: [py, pyi, pyw, ipynb]
caches: [$CACHE/pip, $CACHE/uv, $CACHE/pypoetry, $CACHE/pre-commit, $UV_CACHE_DIR]
verify:
  # pytest fails where it finds no test. Started as a module, it can import from the folder that it runs in.
  - {run: .venv/bin/python -m pytest -q, when: .venv/bin/pytest, beside: &tests "{**/test_*.py,**/*_test.py}"}
  - {run: venv/bin/python -m pytest -q, when: venv/bin/pytest, beside: *tests}
  - {run: pytest -q, when: pytest.ini}
  - {run: pytest -q, when: conftest.py}
  - {run: pytest -q, when: pyproject.toml, matching: '(?m)^\[tool\.pytest', beside: *tests}
  - {run: .venv/bin/python manage.py test, when: .venv/bin/django-admin, beside: manage.py}
  - {run: python3 manage.py test, on_windows: python manage.py test, when: manage.py, containing: DJANGO_SETTINGS_MODULE}
  - {run: python3 -m pytest -q -o pythonpath=src, on_windows: python -m pytest -q -o pythonpath=src, when: src, beside: *tests, program: pytest}
  - {run: python3 -m pytest -q, on_windows: python -m pytest -q, when: ., beside: *tests, program: pytest}
  - {run: python3 -m unittest, on_windows: python -m unittest, when: ., beside: "{test*.py,test/__init__.py,tests/__init__.py}"}
  - {run: python3 -m unittest discover -s tests, on_windows: python -m unittest discover -s tests, when: tests, beside: "tests/test*.py"}
