"""Step 1 of building from source: rules_go, what it loads, third-party Go packages and the standard library."""

load("//toolchain/stdlib:repo.bzl", "stdlib_sources")
load(":repos.bzl", "go_module", "go_packages", "standin")

_STANDINS = [
    "bazel_skylib",
    "go_host_compatible_sdk_label",
    "io_bazel_rules_go_bazel_features",
    "org_golang_x_tools",
    "package_metadata",
    "rules_cc",
    "rules_shell",
]

def _repositories(prefix = "", **rules_go_attrs):
    for name in _STANDINS:
        standin(name = prefix + name, directory = name)
    stdlib_sources(name = "ocaml_stdlib")
    go_module(name = "io_bazel_rules_go", path = "github.com/bazelbuild/rules_go", **rules_go_attrs)
    go_packages(
        name = "go_deps",
        packages = [
            "github.com/bazel-contrib/bazel-gazelle/v2/cmd/gazelle/update",
            "github.com/bazelbuild/bazel-gazelle/language/go",
            "github.com/bazelbuild/buildtools/build",
            "github.com/bmatcuk/doublestar/v4",
            "github.com/golang/glog",
            "golang.org/x/arch/x86/x86asm",
            "golang.org/x/sync/errgroup",
            "golang.org/x/sys/cpu",
            "golang.org/x/sys/unix",
        ],
    )

def source_dependencies():
    """For WORKSPACE files. Only rules_go sees the stand-ins, so they shadow nothing."""
    _repositories("standin_", repo_mapping = {"@" + name: "@standin_" + name for name in _STANDINS})

deps = module_extension(lambda _: _repositories())
