# For tests/run, tests/cross and .ci/run: steps that carry on after a failure, so that one run shows every problem.

results=()
status=0

step() {
  local name=$1 started=$SECONDS verdict=ok
  shift
  printf '\n== %s\n' "$name"
  "$@" || { verdict=FAILED; status=1; }
  results+=("$(printf '%-7s %4d s  %s' "$verdict" $((SECONDS - started)) "$name")")
  [ "$verdict" = ok ]
}

finish() {
  printf '\n== Results\n'
  printf '%s\n' "${results[@]}"
  exit $status
}
