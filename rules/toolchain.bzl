"""Rules that define a Caravan toolchain."""

load("//rules/private:toolchain.bzl", _caravan_toolchain = "caravan_toolchain", _prebuilt_binary = "prebuilt_binary")

caravan_toolchain = _caravan_toolchain
prebuilt_binary = _prebuilt_binary
