"""Rules that build OCaml with Caravan. docs/rules.md is the reference."""

load("//rules/private:executable.bzl", _ocaml_binary = "ocaml_binary", _ocaml_test = "ocaml_test")
load("//rules/private:library.bzl", _ocaml_library = "ocaml_library")
load("//rules/private:providers.bzl", _OCamlInfo = "OCamlInfo")

ocaml_binary = _ocaml_binary
ocaml_library = _ocaml_library
ocaml_test = _ocaml_test
OCamlInfo = _OCamlInfo
