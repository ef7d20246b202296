"""The ocaml_library rule."""

load(":compile.bzl", "COMPILE_ATTRS", "collect_runfiles", "compile_sources", "explain_sources")
load(":modules.bzl", "capitalize", "is_module_name")
load(":providers.bzl", "OCamlInfo", "display_label")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

def _ocaml_library_impl(ctx):
    name = ctx.attr.module_name or capitalize(ctx.label.name.split("/")[-1].replace("-", "_").replace(".", "_"))
    if ctx.attr.wrapped and (not is_module_name(name) or "__" in name):
        fail("%r cannot name a library: set module_name to a capitalised identifier without \"__\"" % name)
    wrapper = name if ctx.attr.wrapped else None
    modules = compile_sources(ctx, wrapper)

    deps = [dep[OCamlInfo] for dep in ctx.attr.deps]
    label = display_label(ctx.label)
    objects = [module.object for module in modules.values() if module.object]
    indirect = depset(transitive = [library.definitions for library in deps])
    return [
        DefaultInfo(
            files = depset([file for module in modules.values() for file in module.imports] + objects),
            runfiles = collect_runfiles(ctx),
        ),
        explain_sources(ctx, wrapper),
        OCamlInfo(
            label = label,
            name = name,
            wrapped = ctx.attr.wrapped,
            modules = modules,
            definitions = depset([(top, label) for top in ([name] if ctx.attr.wrapped else modules)], transitive = [indirect]),
            indirect_definitions = indirect,
            objects = depset(objects, transitive = [library.objects for library in deps], order = "postorder"),
            alwayslink = depset(objects if ctx.attr.alwayslink else [], transitive = [library.alwayslink for library in deps]),
        ),
    ]

ocaml_library = rule(
    _ocaml_library_impl,
    doc = "Compiles OCaml modules for other targets to use.",
    attrs = COMPILE_ATTRS | {
        "alwayslink": attr.bool(doc = "Link and run every module, even those that nothing mentions."),
        "module_name": attr.string(doc = "The wrapper's name. By default it is the target's, capitalised."),
        "wrapped": attr.bool(default = True, doc = "Reach the modules as `Library.Module`."),
    },
    provides = [OCamlInfo],
    toolchains = [TOOLCHAIN_TYPE],
)
