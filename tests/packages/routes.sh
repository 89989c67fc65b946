# shellcheck shell=bash
# Each function takes stemdb by one route into a project outside the checkout, and runs the result.
# Source it from the top of the checkout.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r tests/packages/consumer "$work/consumer"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Shows a command's output only if it fails.
quietly() {
  "$@" >"$work/log" 2>&1 || {
    cat "$work/log" >&2
    fail "$*"
  }
}

run_consumer() {
  local program=$1 printed
  printed=$(cd "$(mktemp -d -p "$work")" && "$program")
  [[ $printed == "hall 1 refused" ]] || fail "$program printed: $printed"
}

# build_consumer FOLDER CMAKE_ARGUMENT...
build_consumer() {
  local folder=$1
  shift
  quietly cmake -S "$work/consumer" -B "$folder" -G Ninja "$@"
  quietly cmake --build "$folder" --parallel "$(nproc)"
  run_consumer "$folder/consumer"
}

# by_find_package PREFIX
by_find_package() {
  build_consumer "$(mktemp -d -p "$work")" -DCMAKE_PREFIX_PATH="$1"
}

# by_pkg_config PREFIX
by_pkg_config() {
  local file flags
  file=$(find "$1" -name stemdb.pc)
  read -ra flags <<<"$(pkg-config --cflags --libs "$file")"
  c++ -std=c++20 "$work/consumer/main.cc" "${flags[@]}" -o "$work/by_pkg_config"
  LD_LIBRARY_PATH=$(pkg-config --variable=libdir "$file") run_consumer "$work/by_pkg_config"
}

# check_command PREFIX
check_command() {
  quietly "$1/bin/stemdb" demo
  man --warnings -l "$1"/share/man/man1/stemdb.1* >"$work/page" 2>"$work/warnings"
  [[ ! -s $work/warnings ]] || fail "the man page is malformed: $(<"$work/warnings")"
  grep -q -e '--min-score' "$work/page" || fail "the man page lacks recall's options"
}

# check_exports LIBRARY: every symbol belongs to a class or function that is marked STEMDB_API.
check_exports() {
  local public symbols
  public=$(sed -nE 's/.*(class|struct) STEMDB_API (\w+).*/\2/p; s/.*STEMDB_API [^(]* (\w+)\(.*/\1/p' \
    include/stemdb/*.h | paste -sd '|')
  symbols=$(nm --dynamic --defined-only --demangle --format=just-symbols "$1")
  grep -q '^stemdb::Store::open' <<<"$symbols" || fail "$1 lacks the public API"
  if grep -vE "^([a-z ]+ for )?stemdb::($public)(::(~?\w+|operator[^(]+))?(\[abi:\w+\])?(\(|$)" <<<"$symbols"; then
    fail "$1 exports the private symbols above"
  fi
}

# by_install BUILD: installs, moves the tree, and uses it.
by_install() {
  local prefix
  prefix=$(mktemp -d -p "$work")
  quietly cmake --install "$1" --prefix "$prefix/before"
  mv "$prefix/before" "$prefix/after"
  by_find_package "$prefix/after"
  by_pkg_config "$prefix/after"
  check_command "$prefix/after"
}

# by_debian_packages BUILD
by_debian_packages() {
  quietly cpack --config "$1/CPackConfig.cmake" -B "$work/packages"
  [[ $(dpkg-deb --field "$work"/packages/stemdb_*.deb Depends) == *liblmdb0* ]] ||
    fail "the package does not depend on LMDB"
  for package in "$work"/packages/*.deb; do quietly apt-get install --simulate "$package"; done
  dpkg-deb --extract "$work"/packages/stemdb_*.deb "$work/root"
  check_command "$work/root/usr"
  dpkg-deb --extract "$work"/packages/libstemdb-dev_*.deb "$work/root"
  by_find_package "$work/root/usr"
  by_pkg_config "$work/root/usr"
}

# Fetches the last commit.
by_fetch_content() {
  local programs
  build_consumer "$work/fetching" -DSTEMDB_GIT_URL="file://$PWD" \
    -DSTEMDB_GIT_TAG="$(git rev-parse HEAD)"
  programs=$(grep -c ': CXX_EXECUTABLE_LINKER' "$work/fetching/build.ninja")
  ((programs == 1)) || fail "fetching stemdb builds $programs programs"
  quietly cmake --install "$work/fetching" --prefix "$work/fetched"
  [[ ! -e $work/fetched ]] || fail "fetching stemdb adds to what the project installs"
}
