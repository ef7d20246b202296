"""Compiles the standard library with Caravan."""

def _compiled_stdlib_impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name + ".cva")
    ctx.actions.run(
        executable = ctx.executable.compiler,
        arguments = [ctx.actions.args().add("stdlib").add("-o", out).add_all(ctx.files.srcs)],
        inputs = ctx.files.srcs,
        outputs = [out],
        execution_requirements = {"supports-path-mapping": "1"},
        mnemonic = "CaravanStdlib",
        progress_message = "Compiling OCaml's standard library",
    )
    return [DefaultInfo(files = depset([out]))]

compiled_stdlib = rule(
    _compiled_stdlib_impl,
    doc = "The standard library as one archive, so that it is one input of an action and not hundreds.",
    attrs = {
        "compiler": attr.label(mandatory = True, executable = True, cfg = "exec"),
        "srcs": attr.label_list(mandatory = True, allow_files = [".ml", ".mli"]),
    },
)
