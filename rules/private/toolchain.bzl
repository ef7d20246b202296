"""The toolchain rule, and the one way in which the rules run the compiler."""

TOOLCHAIN_TYPE = Label("//rules:toolchain_type")

def _caravan_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(
        compiler = ctx.attr.compiler[DefaultInfo].files_to_run,
        runtime = ctx.file.runtime,
        stdlib = ctx.file.stdlib,
    )]

caravan_toolchain = rule(
    _caravan_toolchain_impl,
    doc = "A compiler, with the standard library and runtime of its target platform.",
    attrs = {
        "compiler": attr.label(mandatory = True, allow_single_file = True, executable = True, cfg = "exec"),
        "runtime": attr.label(mandatory = True, allow_single_file = True),
        "stdlib": attr.label(mandatory = True, allow_single_file = [".cva"]),
    },
)

def _prebuilt_binary_impl(ctx):
    executable = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = executable, target_file = ctx.file.src, is_executable = True)
    return [DefaultInfo(executable = executable)]

prebuilt_binary = rule(
    _prebuilt_binary_impl,
    doc = "Lets `bazel run` start a program of the release archive.",
    attrs = {"src": attr.label(mandatory = True, allow_single_file = True)},
    executable = True,
)

_EXECUTION_REQUIREMENTS = {
    "requires-worker-protocol": "json",
    "supports-multiplex-sandboxing": "1",
    "supports-multiplex-workers": "1",
    "supports-path-mapping": "1",
    "supports-worker-cancellation": "1",
    "supports-workers": "1",
    "worker-key-mnemonic": "Caravan",
}

def caravan_args(ctx, command):
    """Starts the arguments of an action.

    Add files as File objects, never as path strings, or path mapping cannot rewrite them.

    Args:
        ctx: the rule's context.
        command: the compiler's subcommand.

    Returns:
        An Args, which must be given the toolchain's standard library as an input.
    """
    args = ctx.actions.args().use_param_file("@%s", use_always = True).set_param_file_format("multiline")
    return args.add(command).add("-stdlib", ctx.toolchains[TOOLCHAIN_TYPE].stdlib)

def run_caravan(ctx, args, **kwargs):
    """Runs the compiler, as a persistent worker where Bazel can."""
    ctx.actions.run(
        executable = ctx.toolchains[TOOLCHAIN_TYPE].compiler,
        arguments = [args],
        execution_requirements = _EXECUTION_REQUIREMENTS,
        toolchain = TOOLCHAIN_TYPE,
        **kwargs
    )
