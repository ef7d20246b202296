"""The pinned sources of OCaml's standard library, as a repository."""

_FETCH = Label(":fetch")
_SUMS = Label(":SHA256SUMS")

_BUILD = """\
exports_files(["LICENSE"])

filegroup(
    name = "srcs",
    srcs = glob(["*.ml", "*.mli"]),
    visibility = ["//visibility:public"],
)
"""

def _stdlib_sources_impl(ctx):
    ctx.watch(_FETCH)
    ctx.watch(_SUMS)
    result = ctx.execute([ctx.path(_FETCH), "."])
    if result.return_code:
        fail(result.stderr)
    ctx.file("BUILD.bazel", _BUILD)

stdlib_sources = repository_rule(
    _stdlib_sources_impl,
    doc = "The standard library's `.ml` and `.mli` files, checked against SHA256SUMS.",
    environ = ["CARAVAN_OCAML_STDLIB"],
)
