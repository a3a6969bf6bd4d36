//go:build !cgo

package main

// Without cgo, SQLite's driver builds and then fails on first use. This name is the compiler's error instead.
var _ = Pawl_needs_cgo__install_a_C_compiler_such_as_gcc_and_set_CGO_ENABLED_to_1
