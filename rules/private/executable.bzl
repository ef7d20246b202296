"""The ocaml_binary and ocaml_test rules."""

load(":compile.bzl", "COMPILE_ATTRS", "collect_runfiles", "compile_sources", "explain_sources")
load(":modules.bzl", "check_unique")
load(":providers.bzl", "OCamlInfo", "display_label")
load(":toolchain.bzl", "TOOLCHAIN_TYPE", "caravan_args", "run_caravan")

def _link(ctx, name):
    """Compiles the target's sources and links them into an executable, which it returns."""
    modules = compile_sources(ctx)
    deps = [dep[OCamlInfo] for dep in ctx.attr.deps]
    label = display_label(ctx.label)
    check_unique(depset([(module, label) for module in modules], transitive = [library.definitions for library in deps]).to_list())

    toolchain = ctx.toolchains[TOOLCHAIN_TYPE]
    own = [module.object for module in modules.values() if module.object]
    libraries = depset(transitive = [library.objects for library in deps], order = "postorder")
    executable = ctx.actions.declare_file(name)

    args = caravan_args(ctx, "link").add("-runtime", toolchain.runtime).add("-o", executable)
    if ctx.var["COMPILATION_MODE"] == "dbg" or "-g" in ctx.attr.copts:
        args.add("-g")
    args.add_all(libraries, format_each = "-lib=%s")
    args.add_all(depset(transitive = [library.alwayslink for library in deps]), format_each = "-alwayslink=%s")
    args.add_all(own)
    run_caravan(
        ctx,
        args,
        inputs = depset(own + [toolchain.stdlib, toolchain.runtime], transitive = [libraries]),
        outputs = [executable],
        mnemonic = "OCamlLink",
        progress_message = "Linking OCaml executable %{label}",
    )
    return executable

def _environment(ctx):
    return {
        name: ctx.expand_make_variables("env", ctx.expand_location(value, ctx.attr.data), {})
        for name, value in ctx.attr.env.items()
    }

def _ocaml_binary_impl(ctx):
    return [
        DefaultInfo(executable = _link(ctx, ctx.label.name), runfiles = collect_runfiles(ctx)),
        explain_sources(ctx),
        RunEnvironmentInfo(environment = _environment(ctx)),
    ]

def _shell_quote(text):
    return "'" + text.replace("'", "'\\''") + "'"

def _ocaml_test_impl(ctx):
    runfiles = collect_runfiles(ctx)
    if ctx.file.expected:
        program = _link(ctx, ctx.label.name + ".exe")
        runfiles = runfiles.merge(ctx.runfiles(files = [program, ctx.file.expected]))
        executable = ctx.actions.declare_file(ctx.label.name)
        ctx.actions.expand_template(
            template = ctx.file._expect,
            output = executable,
            substitutions = {
                "%EXPECTED%": _shell_quote("./" + ctx.file.expected.short_path),
                "%PROGRAM%": _shell_quote("./" + program.short_path),
            },
            is_executable = True,
        )
    else:
        executable = _link(ctx, ctx.label.name)
    return [
        DefaultInfo(executable = executable, runfiles = runfiles),
        explain_sources(ctx),
        RunEnvironmentInfo(environment = _environment(ctx), inherited_environment = ctx.attr.env_inherit),
    ]

_EXECUTABLE_ATTRS = COMPILE_ATTRS | {
    "env": attr.string_dict(doc = "Environment variables for `bazel run` and `bazel test`; `$(rootpath)` is expanded."),
}

ocaml_binary = rule(
    _ocaml_binary_impl,
    doc = "Builds a static executable.",
    attrs = _EXECUTABLE_ATTRS,
    executable = True,
    toolchains = [TOOLCHAIN_TYPE],
)

ocaml_test = rule(
    _ocaml_test_impl,
    doc = "Builds an executable that passes if it exits with 0 and, given `expected`, prints exactly that.",
    attrs = _EXECUTABLE_ATTRS | {
        "env_inherit": attr.string_list(doc = "Environment variables that are passed on from Bazel's caller."),
        "expected": attr.label(allow_single_file = True, doc = "What the program must write to standard output."),
        "_expect": attr.label(allow_single_file = True, default = ":expect.sh.tpl"),
    },
    test = True,
    toolchains = [TOOLCHAIN_TYPE],
)
