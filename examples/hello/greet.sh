#!/usr/bin/env bash
echo "${GREETING:-Hello}, ${1:-world}!"
