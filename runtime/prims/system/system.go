// Package system holds the primitives of Sys and Filename: files, directories and the process.
package system

import "caravan/runtime/abi"

// Primitives lists the package's primitives.
var Primitives = []abi.Primitive{
	{Name: "caml_sys_open", Func: openFile},
	{Name: "caml_sys_close", Func: closeFile},
	{Name: "caml_sys_file_exists", Func: fileExists},
	{Name: "caml_sys_is_directory", Func: isDirectory},
	{Name: "caml_sys_is_regular_file", Func: isRegularFile},
	{Name: "caml_sys_remove", Func: remove},
	{Name: "caml_sys_rename", Func: rename},
	{Name: "caml_sys_chdir", Func: changeDirectory},
	{Name: "caml_sys_mkdir", Func: makeDirectory},
	{Name: "caml_sys_rmdir", Func: removeDirectory},
	{Name: "caml_sys_getcwd", Func: currentDirectory},
	{Name: "caml_sys_read_directory", Func: readDirectory},

	{Name: "caml_sys_exit", Func: exit},
	{Name: "caml_sys_argv", Func: arguments},
	{Name: "caml_sys_modify_argv", Func: replaceArguments},
	{Name: "caml_sys_get_argv", Func: nameAndArguments},
	{Name: "caml_sys_executable_name", Func: executableName},
	{Name: "caml_sys_get_config", Func: configuration},
	{Name: "caml_sys_const_naked_pointers_checked", Func: no},
	{Name: "caml_sys_getenv", Func: getenv},
	{Name: "caml_sys_unsafe_getenv", Func: getenv},
	{Name: "caml_sys_system_command", Func: command},
	{Name: "caml_sys_time", Func: boxedProcessorTime},
	{Name: "caml_sys_time_unboxed", Func: processorTime},
	{Name: "caml_sys_time_include_children", Func: familyTime},
	{Name: "caml_sys_random_seed", Func: randomSeed},
	{Name: "caml_runtime_variant", Func: runtimeVariant},
	{Name: "caml_ml_enable_runtime_warnings", Func: enableWarnings},
	{Name: "caml_ml_runtime_warnings_enabled", Func: warningsEnabled},
}
