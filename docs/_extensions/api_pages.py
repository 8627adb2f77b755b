"""A Sphinx extension that writes one reference page for each public namespace.

Autosummary's own generator cannot do this for lazily loaded packages: it finds neither their
``__all__`` nor the ``#:`` comment of a constant that a private module defines.
"""

import ast
import importlib
import inspect
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from sphinx.application import Sphinx
from sphinx.pycode import ModuleAnalyzer
from sphinx.util.typing import ExtensionMetadata

_PACKAGES = ("rnaqc_core", "rnaqc_widgets")
_OUTPUT_DIRECTORY = Path(__file__).parents[1] / "reference"


def get_public_members(module: ModuleType) -> dict[str, object]:
    """Return the members in ``__all__`` or, without it, the public ones that `module` defines."""
    names = getattr(module, "__all__", None)
    if names is None:
        analyzer = ModuleAnalyzer.for_module(module.__name__)
        definitions = [*analyzer.find_tags(), *(name for _, name in analyzer.find_attr_docs())]
        names = {name for name in definitions if name in vars(module) and name[0] != "_"}
    return {name: getattr(module, name) for name in sorted(names, key=str.lower)}


def iter_namespaces(name: str, module: ModuleType) -> Iterator[tuple[str, ModuleType]]:
    """Yield `module` and, recursively, each module that it exports, with their public names."""
    yield name, module
    for member_name, member in get_public_members(module).items():
        if inspect.ismodule(member):
            yield from iter_namespaces(f"{name}.{member_name}", member)


def get_constant_comment(module: ModuleType, name: str) -> str:
    """Return the ``#:`` comment of a constant, following the import in the package's stub."""
    defining_module = module.__name__
    stub_path = Path(inspect.getfile(module)).with_suffix(".pyi")
    if stub_path.exists():
        for node in ast.parse(stub_path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ImportFrom) and name in (alias.name for alias in node.names):
                defining_module = f"{module.__name__}.{node.module}"
    comments = ModuleAnalyzer.for_module(defining_module).find_attr_docs()
    return "\n".join(comments.get(("", name), ()))


def format_member(module: ModuleType, name: str, member: object) -> str:
    """Return the directive that documents one function, class or constant."""
    if inspect.isclass(member):
        # The members of a panel's own base class are documented, but not those of ipywidgets.
        external_bases = [
            base.__name__ for base in member.__mro__ if not base.__module__.startswith(_PACKAGES)
        ]
        directive = "autoexception" if issubclass(member, BaseException) else "autoclass"
        options = f"   :members:\n   :inherited-members: {', '.join(external_bases)}"
        return f".. {directive}:: {name}\n{options}"
    if inspect.isroutine(member):
        return f".. autofunction:: {name}"
    value = repr(member)
    is_short_literal = isinstance(member, int | float | str | tuple) and len(value) <= 100
    option = f"   :value: {value}\n" if is_short_literal else ""
    comment = textwrap.indent(get_constant_comment(module, name), "   ")
    return f".. py:data:: {name}\n{option}\n{comment}"


def format_page(namespace: str, module: ModuleType) -> str:
    """Return a namespace's page: its docstring, a summary table, and each member in full."""
    members = get_public_members(module)
    summary_names = [
        name
        for name, member in members.items()
        if inspect.isroutine(member) or inspect.isclass(member) or inspect.ismodule(member)
    ]
    blocks = [f"{namespace}\n{'=' * len(namespace)}", f".. automodule:: {namespace}"]
    if summary_names:
        entries = textwrap.indent("\n".join(summary_names), "   ")
        blocks.append(f".. autosummary::\n   :signatures: none\n\n{entries}")
    blocks += [
        format_member(module, name, member)
        for name, member in members.items()
        if not inspect.ismodule(member)
    ]
    return "\n\n".join(blocks) + "\n"


def write_pages(app: Sphinx) -> None:
    """Write the pages that changed, and delete those of namespaces that no longer exist."""
    pages = {
        _OUTPUT_DIRECTORY / f"{namespace}.rst": format_page(namespace, module)
        for package in _PACKAGES
        for namespace, module in iter_namespaces(package, importlib.import_module(package))
    }
    _OUTPUT_DIRECTORY.mkdir(exist_ok=True)
    for stale_path in set(_OUTPUT_DIRECTORY.glob("*.rst")) - set(pages):
        stale_path.unlink()
    for path, text in pages.items():
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")


def import_annotation_types(app: Sphinx) -> None:
    """Run each module's imports under ``if TYPE_CHECKING``, since autodoc evaluates annotations."""
    for name, module in list(sys.modules.items()):
        if not name.startswith(_PACKAGES) or "TYPE_CHECKING" not in vars(module):
            continue
        for node in ast.parse(inspect.getsource(module)).body:
            if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
                for statement in node.body:
                    if isinstance(statement, ast.Import | ast.ImportFrom):
                        exec(ast.unparse(statement), vars(module))


def skip_metadata_requests(app: Sphinx, kind: str, name: str, *_: object) -> bool | None:
    """Skip ``set_fit_request`` and the like, which scikit-learn adds to each estimator."""
    return True if name.startswith("set_") and name.endswith("_request") else None


def setup(app: Sphinx) -> ExtensionMetadata:
    """Connect the event handlers."""
    app.connect("builder-inited", write_pages)
    app.connect("builder-inited", import_annotation_types)  # after write_pages loads the modules
    app.connect("autodoc-skip-member", skip_metadata_requests)
    return {"parallel_read_safe": True}
