#!/bin/bash
# Adds a line to the file $1 every second, for ever.
while echo tick >>"$1"; do sleep 1; done
