"""Writes `schemas/`, or checks that it is what the models say."""

from pathlib import Path

import click

from reconciler.core.bundled import SCHEMAS
from reconciler.kinds.export import all_models, render


@click.command()
@click.option("--check", is_flag=True, help="Write nothing; fail if a file is out of date.")
@click.option("--folder", type=click.Path(file_okay=False, path_type=Path), default=SCHEMAS)
def main(check: bool, folder: Path) -> None:
    """Generate the JSON Schema of every built-in kind."""
    wanted = {folder / name: text for name, text in render(all_models()).items()}
    found = {path: path.read_text("utf-8") for path in folder.glob("*/*_v*.json")}
    found |= {path: path.read_text("utf-8") for path in folder.glob("*.json")}
    drifted = sorted(path for path in wanted | found if wanted.get(path) != found.get(path))
    if check and drifted:
        listing = "".join(f"\n  {path}" for path in drifted)
        raise click.ClickException(f"run `python -m reconciler.kinds` to update:{listing}")
    for path in drifted:
        if path in wanted:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(wanted[path], "utf-8")
        else:
            path.unlink()


if __name__ == "__main__":
    main()
