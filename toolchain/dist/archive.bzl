"""A reproducible .tar.gz, made without the host's tar."""

def _archive_impl(ctx):
    entries = [("644", file.short_path, file) for file in ctx.files.srcs]
    for mode, targets in [("644", ctx.attr.renamed), ("755", ctx.attr.executables)]:
        entries += [(mode, name, target.files.to_list()[0]) for target, name in targets.items()]
    args = ctx.actions.args().add(ctx.outputs.out)
    for entry in entries:
        args.add_all(entry)
    ctx.actions.run(
        executable = ctx.executable._pack,
        arguments = [args],
        inputs = [file for _, _, file in entries],
        outputs = [ctx.outputs.out],
        mnemonic = "Pack",
    )

archive = rule(
    _archive_impl,
    attrs = {
        "executables": attr.label_keyed_string_dict(allow_files = True, doc = "Programs, with their paths in the archive."),
        "out": attr.output(mandatory = True),
        "renamed": attr.label_keyed_string_dict(allow_files = True, doc = "Files, with their paths in the archive."),
        "srcs": attr.label_list(allow_files = True, doc = "Files that keep their paths."),
        "_pack": attr.label(default = "//toolchain/dist/pack", executable = True, cfg = "exec"),
    },
)
