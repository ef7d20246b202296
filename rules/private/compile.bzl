"""Compiles the sources of a library, binary or test."""

load(":modules.bzl", "REGENERATE", "check_unique", "file_stem", "find_cycle", "group_sources", "libraries_by_name", "resolve", "unit_name")
load(":opt.bzl", "OptInfo")
load(":providers.bzl", "ModuleInfo", "OCamlInfo", "display_label", "top_level_names")
load(":stdlib_modules.bzl", "STDLIB_MODULES")
load(":toolchain.bzl", "TOOLCHAIN_TYPE", "caravan_args", "run_caravan")

COMPILE_ATTRS = {
    "copts": attr.string_list(doc = "Flags for `caravan compile`, one word to an item."),
    "data": attr.label_list(allow_files = True, doc = "Files that are needed at run time."),
    "deps": attr.label_list(providers = [OCamlInfo], doc = "The libraries that the sources name."),
    "module_deps": attr.string_list_dict(doc = "For each module, the modules that it uses. Makes each module an action."),
    "opens": attr.string_list(doc = "Modules that are opened at the start of every source."),
    "srcs": attr.label_list(allow_files = [".ml", ".mli"], doc = "The `.ml` and `.mli` files."),
    "_opt": attr.label(default = "//rules:opt"),
}

def _declare_modules(ctx, wrapper):
    modules = {}
    for name, files in group_sources(ctx.files.srcs).items():
        stem = "_objs/%s/%s" % (ctx.label.name, file_stem(wrapper, name))
        has_code = "ml" in files
        modules[name] = ModuleInfo(
            srcs = files.values(),
            imports = [ctx.actions.declare_file(stem + ext) for ext in ([".cvi", ".cvx"] if has_code else [".cvi"])],
            object = ctx.actions.declare_file(stem + ".cvo") if has_code else None,
        )
    return modules

def _definition_line(definition):
    return "%s %s" % definition

def _write_label_index(ctx, deps):
    """Lists the indirect dependencies, so that the compiler can name the label that is missing from `deps`."""
    indirect = depset(transitive = [library.indirect_definitions for library in deps])
    index = ctx.actions.declare_file("_objs/%s/indirect.labels" % ctx.label.name)
    lines = ctx.actions.args().set_param_file_format("multiline").add_all(indirect, map_each = _definition_line)
    ctx.actions.write(index, lines)
    return index

def _directory(file):
    return file.dirname

def _compile_action(ctx, target, modules, used, flags, what):
    srcs = [src for module in modules for src in module.srcs]
    outputs = [file for module in modules for file in module.imports] + [module.object for module in modules if module.object]
    imports = {file: None for module in used for file in module.imports}.keys()

    args = caravan_args(ctx, "compile").add_all(target.flags).add_all(flags)
    args.add_all("-o", outputs[:1], map_each = _directory)
    args.add("-label-index", target.label_index)
    args.add_all(imports, format_each = "-import=%s")
    args.add_all(srcs)
    run_caravan(
        ctx,
        args,
        inputs = srcs + imports + [target.label_index, ctx.toolchains[TOOLCHAIN_TYPE].stdlib],
        outputs = outputs,
        mnemonic = "OCamlCompile",
        progress_message = "Compiling OCaml " + what,
    )

def _fail_unknown(module, entry, deps):
    head = entry.partition(".")[0]
    for name, label in depset(transitive = [library.indirect_definitions for library in deps]).to_list():
        if name == head and label not in [library.label for library in deps]:
            fail("%s uses %s, which is not a direct dependency. Add \"%s\" to deps." % (module, entry, label))
    fail("module_deps is stale: it says that %s uses %s, which is neither in srcs nor in a library in deps. %s" %
         (module, entry, REGENERATE))

def _head(entry):
    return entry.partition(".")[0]

def _entries(ctx, name):
    """Returns a module's `module_deps`, completed with whatever of `opens` they leave out."""
    entries = ctx.attr.module_deps.get(name, [])
    covered = [name] + [_head(entry) for entry in entries]
    return entries + [opened for opened in ctx.attr.opens if _head(opened) not in covered]

def _compile_each(ctx, target, modules, deps):
    for name in ctx.attr.module_deps:
        if name not in modules:
            fail("module_deps is stale: %s is not a module in srcs. %s" % (name, REGENERATE))
    entries = {name: _entries(ctx, name) for name in modules}
    cycle = find_cycle({name: [_head(e) for e in entries[name] if _head(e) in modules] for name in modules})
    if cycle:
        fail("these modules depend on each other: " + " -> ".join(cycle))

    libraries = libraries_by_name(deps)

    # An undeclared use of one of these would silently mean the standard library's module.
    owners = [(target.wrapper, modules)] + [(library.name if library.wrapped else None, library.modules) for library in deps]
    flags = ["-module-deps"] + [
        "-shadowed=" + unit_name(wrapper, name)
        for wrapper, members in owners
        for name in STDLIB_MODULES
        if name in members
    ]

    for name, module in modules.items():
        used = []
        for entry in entries[name]:
            found = resolve(entry, modules, libraries)
            if found == None and entry in ctx.attr.module_deps.get(name, []):
                _fail_unknown(name, entry, deps)
            used.extend(found or [])
        _compile_action(ctx, target, [module], used, flags, "module %s of %%{label}" % name)

def _source_flags(ctx, wrapper):
    return (
        ["-O" + ctx.attr._opt[OptInfo].level] +
        (["-wrap=" + wrapper] if wrapper else []) +
        ["-open=" + opened for opened in ctx.attr.opens] +
        ctx.attr.copts
    )

def explain_sources(ctx, wrapper = None):
    """Registers the action that writes the optimiser's report on `srcs`, as text, JSON and a page.

    Args:
        ctx: the context of a rule with COMPILE_ATTRS.
        wrapper: as for compile_sources.

    Returns:
        An OutputGroupInfo with the group `explain`.
    """
    if not ctx.files.srcs:
        return OutputGroupInfo(explain = [])
    reports = [ctx.actions.declare_file("%s.explain.%s" % (ctx.label.name, ext)) for ext in ["txt", "json", "html"]]
    imports = [file for dep in ctx.attr.deps for module in dep[OCamlInfo].modules.values() for file in module.imports]

    args = caravan_args(ctx, "explain").add("-separate").add_all(_source_flags(ctx, wrapper))
    args.add_all(reports, before_each = "-o")
    args.add_all(imports, format_each = "-import=%s")
    args.add_all(ctx.files.srcs)
    run_caravan(
        ctx,
        args,
        inputs = ctx.files.srcs + imports + [ctx.toolchains[TOOLCHAIN_TYPE].stdlib],
        outputs = reports,
        mnemonic = "OCamlExplain",
        progress_message = "Explaining the optimisation of %{label}",
    )
    return OutputGroupInfo(explain = reports)

def compile_sources(ctx, wrapper = None):
    """Registers the actions that compile a target's `srcs`.

    Args:
        ctx: the context of a rule with COMPILE_ATTRS.
        wrapper: the module through which dependents reach the modules, if there is one.

    Returns:
        A dict from module name to ModuleInfo, in the order of `srcs`.
    """
    modules = _declare_modules(ctx, wrapper)
    deps = [dep[OCamlInfo] for dep in ctx.attr.deps]
    label = display_label(ctx.label)
    check_unique(
        [(name, library.label) for library in deps for name in top_level_names(library)] +
        [(name, label) for name in ([wrapper] if wrapper else modules)],
    )
    if not modules:
        return modules

    target = struct(
        wrapper = wrapper,
        label_index = _write_label_index(ctx, deps),
        flags = ["-label=" + label] + _source_flags(ctx, wrapper),
    )
    if ctx.attr.module_deps:
        _compile_each(ctx, target, modules, deps)
    else:
        used = [module for library in deps for module in library.modules.values()]
        _compile_action(ctx, target, modules.values(), used, [], "target %{label}")
    return modules

def collect_runfiles(ctx):
    """Returns the target's `data`, with that of everything below it."""
    below = [target[DefaultInfo].default_runfiles for target in ctx.attr.deps + ctx.attr.data]
    return ctx.runfiles(files = ctx.files.data).merge_all(below)
