"""Rules about the source that the layers in pyproject.toml cannot express."""

import ast
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import tilelab
from tilelab._level.families import TRAITS

ROOT = Path(tilelab.__file__).parent
TREES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): (
        ast.parse(path.read_text(encoding="utf-8"))
    )
    for path in ROOT.rglob("*.py")
}
KERNEL_MARKS = {"entry", "inline", "noinline", "cold", "instruction"}
ENGINES_AND_BELOW = {"_level", *(f"_{family}" for family in TRAITS)}


def package_of(module):
    return module.partition(".")[2].partition(".")[0]


def test_no_module_imports_itself_through_others():
    """Lazy imports count, and so do those that are only for type checkers."""
    graph = grimp.build_graph("tilelab", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(TREES)


def names_in(nodes):
    """Each name that is read, and each `name.attribute`."""
    for node in (inner for outer in nodes for inner in ast.walk(outer)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            yield f"{node.value.id}.{node.attr}"


@cache
def sources(module):
    """For each global name, the (module, name) pairs that it is made from."""
    found = {}
    for node in TREES[module].body:
        if isinstance(node, ast.ImportFrom) and node.module in TREES:
            for alias in node.names:
                name, inner = alias.asname or alias.name, f"{node.module}.{alias.name}"
                found[name] = {(node.module, alias.name)}
                for member in sources(inner) if inner in TREES else ():
                    found[f"{name}.{member}"] = {(inner, member)}
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            found[node.name] = {(module, name) for name in names_in(node.body)}
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            for target in ast.walk(node):
                if isinstance(target, ast.Name) and isinstance(target.ctx, ast.Store):
                    found[target.id] = {(module, name) for name in names_in([node.value])}
    return found


def packages_used(module, name):
    seen, waiting = set(), {(module, name)}
    while waiting:
        seen.add(current := waiting.pop())
        if package_of(current[0]) != "_core" or current[0] == module:
            waiting |= sources(current[0]).get(current[1], set()) - seen
    return {package_of(home) for home, _ in seen}


def test_kernels_use_only_their_own_package_and_the_core():
    """The cache is keyed on those sources, so it would miss a change to any other."""
    kernels = [
        (module, node.name)
        for module, tree in TREES.items()
        for node in tree.body
        if isinstance(node, ast.FunctionDef) and KERNEL_MARKS & set(names_in(node.decorator_list))
    ]
    assert len(kernels) > 200
    strays = {
        (module, name): others
        for module, name in kernels
        if (others := packages_used(module, name) - {package_of(module), "_core"})
    }
    assert strays == {}


def test_the_kernel_check_follows_constants_to_their_packages():
    assert {"_level", "_link"} <= packages_used("tilelab._link.rules.setup", "SYMBOLS")


def names_a_family(node):
    """Whether code compares a family with a name, or keeps a table by family."""
    if isinstance(node, ast.Dict):
        return sum(getattr(key, "value", None) in TRAITS for key in node.keys) > 1
    if isinstance(node, ast.Match):
        return ast.unparse(node.subject).endswith("family")
    if isinstance(node, ast.Compare):
        sides = [node.left, *node.comparators]
        texts = {inner.value for inner in ast.walk(node) if isinstance(inner, ast.Constant)}
        return bool(texts & set(TRAITS)) and any("family" in ast.unparse(side) for side in sides)
    return False


def test_nothing_above_the_engines_asks_for_a_family_by_name():
    found = [
        f"{module}:{getattr(node, 'lineno', '')}"
        for module, tree in TREES.items()
        if package_of(module) not in ENGINES_AND_BELOW
        for node in ast.walk(tree)
        if names_a_family(node)
    ]
    assert found == []
