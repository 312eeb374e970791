#!/usr/bin/env bash
# The one entry point. Each command installs the tools it needs and lacks.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
source scripts/tools.sh

target=${CARGO_TARGET_DIR:-target}
wasm=wasm32-unknown-unknown

usage() {
  cat <<'TEXT'
Usage: ./x COMMAND

  run [--port N]               Build the app and serve it on the demo workspace (port 8080)
  run --api URL [--port N]     Serve it with /v1 proxied to that API
  dev [--port N]               Serve the demo on a debug build, and rebuild it when a file changes
  test                         Run every check
  test lint|native|wasm|size   Run one part
  test journeys [ARGUMENT...]  Run the journeys; arguments go to Playwright
  test quick [ARGUMENT...]     Run them on a debug build, which compiles far sooner
  test live                    Run `retake doctor` on the workspace that RETAKE_API, RETAKE_WORKSPACE,
                               RETAKE_TOKEN and RETAKE_AGENT name
  build                        Write dist/
  package                      Write retake-VERSION.tar.gz
  bench [NAME...]              Print the figures
  bench --against DIR [NAME...]
                               Print them beside those of another build's dist/
TEXT
}

misuse() { die "$1"$'\n\n'"$(usage)" 2; }
no_arguments() { (($# == 0)) || misuse "unexpected argument '$1'"; }

# Prints the compiler's flags for a release, in the form that CARGO_ENCODED_RUSTFLAGS takes.
release_flags() {
  # The splitter moves code by the linker's relocations.
  local flags=(--cfg erase_components -Clink-arg=--emit-relocs) registry
  # A panic names its source file, and that must not tell of the machine that built it.
  flags+=("--remap-path-prefix=$(rustc --print sysroot)=rust")
  for registry in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do
    flags+=("--remap-path-prefix=$registry=crates")
  done
  local IFS=$'\x1f'
  echo "${flags[*]}"
}

# What the site is made from.
site_sources=(src style boot embed index.html Cargo.toml Cargo.lock)

checksums() { find "$@" -path src/cli -prune -o -type f -exec cksum {} + | sort; }

# Splitting, optimising and compressing are slow even when cargo has nothing to do, so an unchanged site is kept.
build() {
  need wasm_target trunk wasm_bindgen wasm_opt wasm_split node_modules
  local record=$target/site-checksums inputs
  inputs=$(rustc --version; wasm-opt --version; checksums "${site_sources[@]}" x scripts Trunk.toml package-lock.json)
  if [[ -d dist && -f $record && $(<"$record") == "$inputs$(checksums dist)" ]]; then
    say "dist/ is up to date"
    return
  fi
  # The flags name the folders that this creates.
  cargo fetch --locked --target $wasm
  CARGO_ENCODED_RUSTFLAGS=$(release_flags) trunk build --release --locked --skip-version-check
  echo "$inputs$(checksums dist)" >"$record"
}

build_demo() { cargo build --locked -p retake-demo; }
build_cli() { cargo build --locked -p retake-cli "$@"; }

# Sets `port` and `api`.
read_server_options() {
  port=8080
  api=
  while (($#)); do
    case $1 in
      --port=* | --api=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
      --port | --api)
        [[ ${2-} ]] || misuse "$1 needs a value"
        if [[ $1 == --port ]]; then port=$2; else api=$2; fi
        shift 2
        ;;
      *) no_arguments "$@" ;;
    esac
  done
  [[ $port =~ ^[0-9]{1,5}$ && $((10#$port)) -le 65535 ]] || misuse "--port takes a number up to 65535, not '$port'"
  [[ -z $api || $api =~ ^https?://[^/?#@[:space:]]+/?$ ]] ||
    misuse "--api takes an origin with no path, such as https://api.fruxon.com, not '$api'"
}

run() {
  read_server_options "$@"
  build
  [[ -z $api ]] || exec node scripts/serve.js "$port" "$api"
  build_demo
  exec "$target/debug/retake-demo" --port "$port" --site dist
}

dev() {
  read_server_options "$@"
  [[ -z $api ]] || misuse "dev serves the demo only. Use ./x run --api for an API"
  need wasm_target trunk wasm_bindgen node_modules
  build_demo
  local site=$target/dev-site watcher
  rm -rf "$site"
  trap 'jobs -p | xargs kill 2>/dev/null || true' EXIT
  RETAKE_RELOAD=1 trunk watch --locked --skip-version-check --dist "$site" "${site_sources[@]/#/--watch=}" &
  watcher=$!
  until [[ -f $site/index.html ]]; do
    kill -0 $watcher 2>/dev/null || die "Trunk stopped before its first build."
    sleep 0.2
  done
  "$target/debug/retake-demo" --port "$port" --site "$site" &
  wait $!
}

test_lint() {
  need wasm_target rust_linters node_modules shellcheck actionlint
  cargo fmt --all --check
  cargo clippy --locked --workspace --all-targets -- -D warnings
  cargo clippy --locked --target $wasm --workspace --exclude retake-demo --exclude retake-cli --features site \
    --all-targets -- -D warnings
  eslint --max-warnings 0
  tsc
  shellcheck x .ci/run scripts/*.sh
  # The workflow that the manual offers.
  awk '/^```/ { inside = 0 } /^# \.github\/workflows/ { inside = 1 } inside' docs/ci.md | actionlint -
}

test_native() { cargo test --locked --workspace; }

test_wasm() {
  need wasm_target wasm_bindgen chromium chromedriver firefox geckodriver
  # The runner's own limit is 20 seconds for the whole suite.
  export WASM_BINDGEN_TEST_TIMEOUT=180
  local suite=(cargo test --locked --target "$wasm" -p retake --test browser)
  # The runner takes the first driver it is told of, so each run hears of one only.
  env -u GECKODRIVER CHROMEDRIVER="$(command -v chromedriver)" "${suite[@]}"
  env -u CHROMEDRIVER GECKODRIVER="$(command -v geckodriver)" "${suite[@]}"
}

test_size() {
  need node_modules chromium
  build
  build_demo
  node tests/e2e/bench/run.js size
}

test_journeys() {
  need node_modules chromium nginx
  build
  build_demo
  build_cli
  playwright test "$@"
}

test_quick() {
  need wasm_target trunk wasm_bindgen node_modules chromium nginx
  trunk build --locked --skip-version-check
  build_demo
  build_cli
  playwright test "$@"
}

# It replaces this shell, so that a signal reaches the check and lets it clean up its fork.
test_live() {
  local name
  for name in RETAKE_API RETAKE_WORKSPACE RETAKE_TOKEN RETAKE_AGENT; do
    [[ ${!name-} =~ [^[:space:]] ]] || die "Set $name. ./x help names all four variables." 2
  done
  build_cli --quiet || exit 2
  local arguments=(doctor)
  [[ ! ${RETAKE_FORK_MESSAGE-} =~ [^[:space:]] ]] || arguments+=("--fork=$RETAKE_FORK_MESSAGE")
  FRUXON_BASE_URL=$RETAKE_API FRUXON_WORKSPACE=$RETAKE_WORKSPACE FRUXON_TOKEN=$RETAKE_TOKEN \
    exec "$target/debug/retake" "${arguments[@]}" -- "$RETAKE_AGENT"
}

run_tests() {
  case ${1-} in
    "") for part in lint native wasm size journeys; do say "Testing: $part"; "test_$part"; done ;;
    lint | native | wasm | size | live) no_arguments "${@:2}"; "test_$1" ;;
    journeys | quick) "test_$1" "${@:2}" ;;
    *) misuse "no part of the tests is called '$1'" ;;
  esac
}

package() {
  build
  local name
  name=retake-$(locked_version retake)
  rm -rf "$target/archive"
  mkdir -p "$target/archive/$name"
  cp -R dist deploy docs LICENSE "$target/archive/$name"
  tar -czf "$name.tar.gz" -C "$target/archive" "$name"
  say "Wrote $PWD/$name.tar.gz"
}

bench() {
  need node_modules chromium gnu_time
  build
  build_demo
  build_cli --release
  # The examples are compiled and optimised as the app is, so that their timings are the app's.
  CARGO_ENCODED_RUSTFLAGS=$(release_flags) cargo build --locked --release --target $wasm --examples
  local name out
  for name in chart causes; do
    out=$target/$name-bench
    wasm-bindgen --target web --no-typescript --out-dir "$out" "$target/$wasm/release/examples/${name}_bench.wasm"
    wasm-opt -Oz "$out/${name}_bench_bg.wasm" -o "$out/${name}_bench_bg.wasm"
  done
  node tests/e2e/bench/run.js "$@"
}

case ${1-} in
  run | dev | bench) "$@" ;;
  build | package) no_arguments "${@:2}"; "$1" ;;
  test) run_tests "${@:2}" ;;
  help | -h | --help) usage ;;
  "") misuse "a command is needed" ;;
  *) misuse "unknown command '$1'" ;;
esac
