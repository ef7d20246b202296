"""What an OCaml library tells the targets that depend on it."""

ModuleInfo = provider(
    "One compiled module.",
    fields = {
        "srcs": "list[File]: its `.mli`, its `.ml`, or both.",
        "imports": "list[File]: what a user of the module reads: the `.cvi`, and the `.cvx` if there is a `.ml`.",
        "object": "File | None: the `.cvo`, if there is a `.ml`.",
    },
)

OCamlInfo = provider(
    "An OCaml library.",
    fields = {
        "label": "str: the library's label, as it would be written in `deps`.",
        "name": "str: the wrapper's module name. An unwrapped library is called this in `module_deps`.",
        "wrapped": "bool: whether the modules are reached through the wrapper.",
        "modules": "dict[str, ModuleInfo]: the library's own modules.",
        "definitions": "depset[(str, str)]: the top-level module names of this and every library below it, each with its label.",
        "indirect_definitions": "depset[(str, str)]: the same, without this library's.",
        "objects": "depset[File]: the `.cvo` files of this and every library below it, dependencies first.",
        "alwayslink": "depset[File]: those among them that are linked even if nothing mentions them.",
    },
)

def top_level_names(library):
    """Returns the module names that a dependent of library can write."""
    return [library.name] if library.wrapped else library.modules.keys()

def display_label(label):
    """Returns label as the main repository would write it."""
    text = str(label)
    return text.lstrip("@") if text.lstrip("@").startswith("//") else text
