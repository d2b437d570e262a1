#!/bin/bash
# Tries each way to lift the caps of the control group $1, and prints those that worked.
try() { if (eval "$2"); then echo "worked: $1"; fi; }
try memory.max "echo max >'$1/memory.max'"
try cpu.max "echo max >'$1/cpu.max'"
try systemctl "systemctl --user set-property --runtime '${1##*/}' MemoryMax=infinity"
echo 'tried all'
