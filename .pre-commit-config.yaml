# For work on this project: run `make lint` once, then `.venv/bin/pre-commit install`.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format
        language: system
        types: [python]
      - id: schemas
        name: schemas match the models
        entry: .venv/bin/python -m reconciler.kinds --check
        language: system
        files: ^(reconciler/kinds|schemas)/
        pass_filenames: false
      - id: examples
        name: the examples are valid
        entry: .venv/bin/reconciler pre-commit --path examples/repository
        language: system
        files: ^(examples|policies|schemas)/
        pass_filenames: false
