#!/bin/sh
# Runs an ocaml_test and compares its standard output with the expected file.
actual=${TEST_UNDECLARED_OUTPUTS_DIR:-$TEST_TMPDIR}/stdout
%PROGRAM% "$@" >"$actual"
status=$?
diff -u --label %EXPECTED% --label "what the program printed" %EXPECTED% "$actual" || [ $status -ne 0 ] || exit 1
[ $status -eq 0 ] || echo "The program exited with status $status."
exit $status
