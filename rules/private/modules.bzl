"""Module names, and the meaning of `module_deps`."""

load(":providers.bzl", "top_level_names")

REGENERATE = "Run `bazel run @rules_caravan//rules:gazelle` to bring it up to date."

def capitalize(name):
    return name[:1].upper() + name[1:]

def is_module_name(name):
    return name[:1].isupper() and name.replace("_", "").replace("'", "").isalnum()

def unit_name(wrapper, module):
    """Returns a module's program-wide name."""
    return wrapper + "__" + module if wrapper and module != wrapper else module

def file_stem(wrapper, module):
    """Returns the name, without extension, of the files that the compiler writes for a module."""
    unit = unit_name(wrapper, module)
    return unit[0].lower() + unit[1:]

def group_sources(srcs):
    """Groups source files by module.

    Args:
        srcs: `.ml` and `.mli` files.

    Returns:
        A dict from module name to a dict from extension to File, in the order of srcs.
    """
    modules = {}
    for src in srcs:
        name = capitalize(src.basename.split(".")[0])
        if not is_module_name(name):
            fail("%s cannot be a module: %r is not a valid module name" % (src.short_path, name))
        files = modules.setdefault(name, {})
        if src.extension in files:
            fail("%s and %s both define the module %s" % (files[src.extension].short_path, src.short_path, name))
        files[src.extension] = src
    return modules

def check_unique(definitions):
    """Fails if two targets define one top-level module.

    Args:
        definitions: a list of (module name, label).
    """
    owners = {}
    for name, label in definitions:
        if owners.setdefault(name, label) != label:
            fail("%s and %s both define the module %s. Give one of them another `module_name`, or rename the file." %
                 (owners[name], label, name))

def libraries_by_name(deps):
    """Maps each name that can start an entry of `module_deps` to the library among deps that it means."""
    unwrapped = {library.name: library for library in deps if not library.wrapped}
    return unwrapped | {name: library for library in deps for name in top_level_names(library)}

def resolve(entry, siblings, libraries):
    """Finds the modules that one entry of `module_deps` stands for.

    Args:
        entry: such as "Rate", "Base.Text" or "Base".
        siblings: the target's own ModuleInfos, by name.
        libraries: the result of libraries_by_name.

    Returns:
        A list of ModuleInfo, or None if there is no such module.
    """
    head, _, member = entry.partition(".")
    member = member.partition(".")[0]
    if head in siblings:
        return [siblings[head]]
    library = libraries.get(head)
    if not library:
        return None
    front = [library.modules[head]] if head in library.modules else []
    if front and not library.wrapped:
        return front
    if member in library.modules:
        return front + [library.modules[member]]
    return library.modules.values() if front or not member else None

def find_cycle(edges):
    """Looks for a cycle.

    Args:
        edges: a dict from each node to the list of nodes that it uses.

    Returns:
        A list of nodes that ends as it starts, or None.
    """

    # Starlark has neither recursion nor `while`: peel off the nodes that wait for nothing.
    waiting = {node: len(used) for node, used in edges.items()}
    users = {node: [] for node in edges}
    for node, used in edges.items():
        for other in used:
            users[other].append(node)
    ready = [node for node, count in waiting.items() if count == 0]
    for _ in edges:
        if not ready:
            break
        node = ready.pop()
        waiting.pop(node)
        for user in users[node]:
            waiting[user] -= 1
            if waiting[user] == 0:
                ready.append(user)
    if not waiting:
        return None

    # Every node that is left uses another that is left, so a walk must come round.
    visited = {}
    node = waiting.keys()[0]
    for step in range(len(waiting)):
        visited[node] = step
        node = [other for other in edges[node] if other in waiting][0]
        if node in visited:
            break
    return visited.keys()[visited[node]:] + [node]
