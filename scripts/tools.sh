# shellcheck shell=bash
# Finds or installs the tools for ./x. One that is on PATH and fits is used as it is.
# Otherwise it goes into .tools/, from conda-forge if micromamba is there, else from cargo.
# Browsers and nginx come from apt.

# Debian keeps nginx in /usr/sbin, which is not on an ordinary user's PATH.
export PATH="$PWD/.tools/conda/bin:$PWD/.tools/cargo/bin:$PWD/node_modules/.bin:$PATH:/usr/sbin"

say() { echo "==> $1" >&2; }
die() { echo "x: $1" >&2; exit "${2:-1}"; }
has() { command -v "$1" >/dev/null; }
version_matches() { has "$1" && [[ $("$1" --version) =~ $2 ]]; }
locked_version() { sed -n "/^name = \"$1\"/{n;s/version = \"\(.*\)\"/\1/p;}" Cargo.lock; }

need() {
  local tool
  has cargo || die "Rust is missing. Install it with rustup: https://rustup.rs"
  has node || die "Node.js is missing. Install version 20.19 or later: https://nodejs.org"
  for tool; do
    "need_$tool"
    # Bash would otherwise remember where it found the version that did not fit.
    hash -r
  done
}

from_conda() {
  has micromamba || return 1
  say "Installing $1 from conda-forge"
  local verb=create
  [[ -d .tools/conda/conda-meta ]] && verb=install
  micromamba "$verb" --yes --quiet --prefix "$PWD/.tools/conda" --override-channels --channel conda-forge "$1"
}

# from_cargo CRATE [OPTION...]
from_cargo() {
  say "Building $1 with cargo. This takes some minutes, once."
  cargo install --locked --root .tools/cargo "$@"
}

# from_apt DESCRIPTION PACKAGE...
from_apt() {
  local advice="$1 is missing. Install it, put it on PATH and try again (Debian: ${*:2})."
  has apt-get || die "$advice"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  say "Installing ${*:2} with apt"
  # One unreachable source fails the update, though the package may be in another.
  "${apt[@]}" update || true
  "${apt[@]}" install --yes --no-install-recommends "${@:2}" >/dev/null || die "$advice"
}

need_wasm_target() {
  [[ -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]] || rustup target add wasm32-unknown-unknown
}

need_rust_linters() {
  { cargo fmt --version && cargo clippy --version; } &>/dev/null || rustup component add rustfmt clippy
}

need_trunk() {
  version_matches trunk ' 0\.21\.(1[4-9]|[2-9][0-9])' || from_conda trunk=0.21.14 || from_cargo trunk@0.21.14
}

# The tool only reads modules made by the same version of the crate.
need_wasm_bindgen() {
  local version
  version=$(locked_version wasm-bindgen)
  { version_matches wasm-bindgen " $version( |$)" && has wasm-bindgen-test-runner; } ||
    from_cargo "wasm-bindgen-cli@$version"
}

# 116 is the newest that cargo can build.
need_wasm_opt() {
  version_matches wasm-opt 'version (11[6-9]|1[2-9][0-9])' || from_conda binaryen=121 || from_cargo wasm-opt@0.116.1
}

# The tool cannot print its version, so only the copy that was installed here is known to fit.
need_wasm_split() {
  local version=0.2.4
  grep -qs "^\"wasm_split_cli_support $version " .tools/cargo/.crates.toml ||
    from_cargo "wasm_split_cli_support@$version" --features build-binary
}

need_node_modules() {
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
}

need_shellcheck() { has shellcheck || from_conda shellcheck || from_apt ShellCheck shellcheck; }
need_actionlint() {
  has actionlint || from_conda actionlint || die "actionlint is missing. Install it: https://github.com/rhysd/actionlint"
}
need_gnu_time() { env time --version &>/dev/null || from_apt "GNU time" time; }
need_geckodriver() { has geckodriver || from_conda geckodriver || from_cargo geckodriver; }
need_chromium() {
  [[ ${CHROMIUM-} ]] || has chromium || has chromium-browser || from_apt Chromium chromium chromium-headless-shell
}
need_chromedriver() { has chromedriver || from_apt ChromeDriver chromium-driver; }
need_firefox() { has firefox || has firefox-esr || from_apt Firefox firefox-esr; }
need_nginx() { has nginx || from_apt nginx nginx-light libnginx-mod-http-brotli-static; }
