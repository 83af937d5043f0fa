# What the scripts in .ci share. GBHLFD_CI_DIR names a work folder that is kept between runs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
checkout=$PWD

if [[ -n ${GBHLFD_CI_DIR:-} ]]; then
    work=$(realpath "$GBHLFD_CI_DIR")
    mkdir -p "$work"
else
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
fi
if [[ -d ../shared ]]; then
    export GBHLFD_SHARED=${GBHLFD_SHARED:-$(realpath ../shared)}
fi
export GBHLFD_REQUIRE_SHARED=1
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_QUIET=1
unset PYTHONPATH

sanitizers="-O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"

timed() {
    local start=$SECONDS
    echo "== $*"
    "$@"
    echo "== $*: passed in $((SECONDS - start)) s"
}

apt_install() {
    local package missing=()
    for package; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    if ((${#missing[@]})); then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
            "${missing[@]}" >/dev/null
    fi
}

# conda_install PACKAGE puts a program from conda-forge on the path.
conda_install() {
    local prefix=$work/conda-${1%=*}
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$1"
    PATH=$PATH:$prefix/bin
}

# Prints lists of requirements from pyproject.toml, each named by its dotted key.
declared() {
    python3 - "$checkout/pyproject.toml" "$@" <<'PYTHON'
import functools, sys, tomllib

with open(sys.argv[1], "rb") as file:
    settings = tomllib.load(file)
for key in sys.argv[2:]:
    print(*functools.reduce(dict.__getitem__, key.split("."), settings), sep="\n")
PYTHON
}

# Gives a kept environment the versions that a new one would get.
install_newest() {
    pip install --upgrade --upgrade-strategy eager "$@"
}

# quiet_demo COMMAND... runs in an empty folder outside the checkout, with an empty cache.
# FFmpeg's warnings do not say that they are, so standard error may hold nothing but progress.
quiet_demo() {
    local folder status=0
    folder=$(mktemp -d)
    env -C "$folder" TMPDIR="$folder" GBHLFD_CACHE="$folder/cache" PYTHONWARNINGS=default "$@" \
        >"$work/demo.out" 2>"$work/demo.err" || status=$?
    rm -rf "$folder"
    cat "$work/demo.out"
    if grep -v -e '\.\.\.$' -e '^Drawing synthetic clips' "$work/demo.err" ||
        grep -hi warning "$work"/demo.{out,err}; then
        echo "error: the demo printed the lines above, and should print no warning" >&2
        return 1
    fi
    return $status
}

# Makes and enters an environment with CMake and the headers that the core needs.
enter_environment() {
    python3 -m venv "$work/venv"
    source "$work/venv/bin/activate"
    install_newest cmake ninja -r <(declared build-system.requires)
    local packages
    packages=$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    xsimd_headers=$packages/pythran
    json_headers=$packages/nlohmann_json/include
    headers=(-DGBHLFD_XSIMD_INCLUDE_DIR="$xsimd_headers" -DGBHLFD_JSON_INCLUDE_DIR="$json_headers")
}

# build NAME SOURCE [CMAKE OPTION...] builds in $work/NAME.
build() {
    cmake -G Ninja -B "$work/$1" -S "$2" --log-level=WARNING "${@:3}"
    cmake --build "$work/$1" -- --quiet
}

build_core() {
    build "$1" "$checkout" "${headers[@]}" -DCMAKE_UNITY_BUILD=ON \
        -DCMAKE_COMPILE_WARNING_AS_ERROR=ON "${@:2}"
}

test_core() {
    build_core "$@" -DGBHLFD_TESTS=ON
    ctest --test-dir "$work/$1" --output-on-failure
}
