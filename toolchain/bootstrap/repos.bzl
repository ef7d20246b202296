"""Repository rules that need only the `go` command; go.mod and go.sum are the pins."""

_GO_MOD = Label("//:go.mod")
_GO_SUM = Label("//:go.sum")

def _go(ctx, args, **env):
    """Runs `go` against a copy of go.mod and go.sum, which verifies every download."""
    go = ctx.which("go") or fail("building Caravan from source needs Go on PATH: install it from https://go.dev/dl")
    ctx.file(".module/go.mod", ctx.read(_GO_MOD))
    ctx.file(".module/go.sum", ctx.read(_GO_SUM))

    # Pinned public modules never need the fall-back to their origin servers.
    proxy = ctx.execute([go, "env", "GOPROXY"]).stdout.strip().removesuffix(",direct")
    env.update(CGO_ENABLED = "0", GOFLAGS = "-mod=readonly", GOPROXY = proxy, GOWORK = "off")
    result = ctx.execute([go] + args, environment = env, working_directory = ".module")
    if result.return_code:
        fail("go %s:\n%s%s" % (" ".join(args), result.stdout, result.stderr))
    ctx.delete(".module")
    return result.stdout

def _go_module_impl(ctx):
    module = json.decode(_go(ctx, ["mod", "download", "-json", ctx.attr.path]))

    # Module zips hold one top-level directory, path@version.
    ctx.extract(module["Zip"], stripPrefix = "%s@%s" % (module["Path"], module["Version"]))

go_module = repository_rule(
    _go_module_impl,
    doc = "A Go module with the BUILD files it ships.",
    attrs = {"path": attr.string(mandatory = True)},
)

_LIBRARY = """\
load("@io_bazel_rules_go//go:def.bzl", "go_library")

go_library(
    name = {name},
    srcs = {srcs},
    embedsrcs = {embedsrcs},
    importpath = {importpath},
    visibility = ["//visibility:public"],
    deps = {deps},
)
"""

def _go_packages_impl(ctx):
    packages = {}
    for goos, goarch in [(os, arch) for os in ["darwin", "linux"] for arch in ["amd64", "arm64"]]:
        out = _go(ctx, ["list", "-deps", "-json"] + ctx.attr.packages, GOOS = goos, GOARCH = goarch)
        for p in json.decode("[%s]" % out.replace("\n}\n{", "\n},{")):
            if not p.get("Standard"):
                packages.setdefault(p["ImportPath"], []).append(p)

    for path, variants in packages.items():
        # rules_go applies build constraints itself, so list the union. Leave out files that no
        # platform uses: one that imports "C" would make it drop the package's assembly.
        union = lambda *keys: sorted({x: None for p in variants for k in keys for x in p.get(k, [])})
        srcs = union("GoFiles", "SFiles", "HFiles")
        for f in srcs + union("EmbedFiles"):
            content = ctx.read(variants[0]["Dir"] + "/" + f, watch = "no")
            ctx.file(path + "/" + f, content, executable = False, legacy_utf8 = False)
        ctx.file(path + "/BUILD.bazel", _LIBRARY.format(
            name = repr(path.split("/")[-1]),
            srcs = srcs,
            embedsrcs = union("EmbedFiles"),
            importpath = repr(path),
            deps = ["//" + i for i in union("Imports") if i in packages],
        ))

go_packages = repository_rule(
    _go_packages_impl,
    doc = "Go packages and all they import, each as the go_library //<import path>.",
    attrs = {"packages": attr.string_list(mandatory = True)},
)

def _standin_impl(ctx):
    source = ctx.path(_GO_MOD).dirname.get_child("toolchain", "bootstrap", "standins", ctx.attr.directory)
    ctx.watch_tree(source)
    for entry in source.readdir():
        ctx.symlink(entry, entry.basename)

standin = repository_rule(
    _standin_impl,
    doc = "A directory of toolchain/bootstrap/standins as a repository.",
    attrs = {"directory": attr.string(mandatory = True)},
)
