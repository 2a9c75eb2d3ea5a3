"""The code that a plugin may run: its own files, and the installed distributions that those import."""

import functools
import hashlib
import importlib.util
import os
import re
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator
from importlib import machinery, metadata
from pathlib import Path

from .._errors import ContractError

# Patterns, since parsing a large package takes seconds. A match too many only adds a file.
_IMPORT = re.compile(r"""(?:^|[:;])\s*(?:from\s+(\w+)[\w.]*\s+import\b|import\s+([\w., \t]+))""", re.MULTILINE)
_IMPORT_CALL = re.compile(r"""(?:import_module|__import__)\(\s*["'](\w+)""")
_VARIABLE = re.compile(r"""(?:environ|environ\.get|getenv)\s*[\[(]\s*["'](\w+)""")
_FILE_NAME = re.compile(r"""["']([^"'\n]{1,200}\.\w{1,12})(?=["'])""")
_RECORDED_CODE = re.compile(r"^\w[^,\n]*\.(?:py|so),sha256=[^,\n]*", re.MULTILINE)

_CODE = (*machinery.SOURCE_SUFFIXES, *machinery.EXTENSION_SUFFIXES)
_SDK = Path(__file__).parent.parent
_STANDARD = sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib")


class Sources:
    """What some modules lead to, by any import in their text, even one within a function."""

    def __init__(self, modules: Iterable[str]) -> None:
        self.marks: set[str] = {f"Python {sys.version_info[:2]}"}
        self._files: dict[Path, str] = {}
        self._names = {"hyfa", *sys.stdlib_module_names}
        self._distributions: set[str] = set()
        self._checked = {"threadpoolctl"}  # which this package imports late
        for path in _SDK.rglob("*.py"):
            self._add_file(path, f"hyfa/{path.relative_to(_SDK)}", follow=False)
        if script := file_of("__main__"):
            self._add_file(script, "__main__")
        for name in modules:
            self._add_module(name)

    def check(self) -> None:
        """Refuse a module that has since been imported, unless the marks hold it as it is."""
        for name in sys.modules.copy().keys() - self._checked:
            path = file_of(name)
            if path in self._files and self._files[path] != digest_of(path):
                raise ContractError(f"{path} has changed since this run began; run it again")
            if path and path not in self._files and is_own(path) and not _is_generated(path):
                raise ContractError(f"hyfa would not notice an edit to {path}; import it before hyfa.serve")
            self._checked.add(name)

    def _add_module(self, name: str) -> None:
        top = name.partition(".")[0]
        if (path := file_of(name)) and is_own(path) and name != "__main__":
            self._add_file(path, name)
        if top in self._names:
            return
        self._names.add(top)
        try:
            spec = importlib.util.find_spec(top)  # for a top-level name, that runs no code
        except (ImportError, ValueError):
            return
        if spec is None:
            return
        places = [Path(each) for each in spec.submodule_search_locations or filter(None, [spec.origin])]
        owners = [] if any(map(is_own, places)) else _distributions_of(top)
        for owner in owners:
            self._add_distribution(owner)
        if not owners:
            for path, label in _code_in(top, places):
                self._add_file(path, label)

    def _add_file(self, path: Path, label: str, follow: bool = True) -> None:
        if path in self._files:
            return
        self._files[path] = digest_of(path)
        self.marks.add(f"{label} {self._files[path]}")
        if not follow or path.suffix != ".py":
            return
        text = path.read_text(errors="replace").replace("\\\n", " ")
        for source, listed in _IMPORT.findall(text):
            for name in [source] if source else re.findall(r"(?:^|,)\s*(\w+)", listed):
                self._add_module(name)
        for name in _IMPORT_CALL.findall(text):
            self._add_module(name)
        for name in _VARIABLE.findall(text):
            if not name.endswith("_THREADS"):  # which the host sets
                self.marks.add(f"${name} {name in os.environ and portable(os.environ[name])}")
        for name in set(_FILE_NAME.findall(text)):
            for named in filter(_is_input, (Path(name), path.parent / name)):
                self.marks.add(f"{name} {digest_of(named)}")

    def _add_distribution(self, distribution: metadata.Distribution) -> None:
        about = distribution.metadata
        name = re.sub(r"[-_.]+", "_", about["Name"]).lower()
        if name in self._distributions:
            return
        self._distributions.add(name)
        # The record tells apart two installs of one version, as `pip install .` makes them.
        recorded = "".join(sorted(_RECORDED_CODE.findall(distribution.read_text("RECORD") or "")))
        self.marks.add(f"{name} {about['Version']} {hashlib.sha256(recorded.encode()).hexdigest()}")
        for requirement in about.get_all("Requires-Dist") or distribution.requires or ():
            if not re.search(r"\bextra\s*==", requirement):
                for required in metadata.distributions(name=re.split(r"[^\w.-]", requirement)[0]):
                    self._add_distribution(required)
                    break


def file_of(module: str) -> Path | None:
    path = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    return Path(os.path.abspath(path)) if isinstance(path, str) and os.path.isfile(path) else None


def is_own(path: Path) -> bool:
    """Return whether a path lies outside Python, this package and all that is installed."""
    installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return not installed and not any(path.is_relative_to(folder) for folder in (_SDK, *_STANDARD))


def digest_of(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while piece := file.read(1 << 20):
            digest.update(piece)
    return digest.hexdigest()


def portable(text: str) -> str:
    """Return text that may be a path: a file by its contents, and a path in the plugin's folder from there."""
    path = Path(text)
    if _is_input(path):
        return digest_of(path)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else text


def _is_input(path: Path) -> bool:
    return path.suffix != ".log" and os.path.isfile(path) and os.access(path, os.R_OK)


def _is_generated(path: Path) -> bool:
    """Return whether a module lies where compilers such as PyTorch's leave theirs."""
    script = file_of("__main__")
    if script and path.is_relative_to(script.parent):
        return False
    return path.is_relative_to(tempfile.gettempdir()) or any(part.startswith(".") for part in path.parts)


def _code_in(top: str, places: Iterable[Path]) -> Iterator[tuple[Path, str]]:
    """Yield the files of a module or of a whole package, each with its module's name."""
    for place in places:
        for path in sorted(place.rglob("*")) if place.is_dir() else [place]:
            parts = [part.partition(".")[0] for part in path.relative_to(place).parts]
            if path.name.endswith(_CODE) and path.is_file() and all(parts):  # editors hide their copies
                yield Path(os.path.abspath(path)), ".".join([top, *parts]).removesuffix(".__init__")


def _distributions_of(top: str) -> list[metadata.Distribution]:
    return [each for each, files in _installed() if any(f"\n{top}{end}" in files for end in ("/", ".", "\n"))]


@functools.cache
def _installed() -> list[tuple[metadata.Distribution, str]]:
    """Return each distribution with the list of its files or modules. packages_distributions is far slower."""
    return [
        (each, f"\n{each.read_text('RECORD') or each.read_text('top_level.txt') or ''}\n")
        for each in metadata.distributions()
    ]
