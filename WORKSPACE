workspace(name = "rules_caravan")

load("//toolchain/bootstrap:deps.bzl", "source_dependencies")

source_dependencies()

load("//toolchain/bootstrap:setup.bzl", "source_toolchains")

source_toolchains()
