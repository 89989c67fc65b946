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

# run_program PROGRAM EXPECTED
run_program() {
  local printed
  printed=$(cd "$(mktemp -d -p "$work")" && "$1")
  [[ $printed == "$2" ]] || fail "$1 printed: $printed"
}

# build_consumer FOLDER CMAKE_ARGUMENT...: first the core, without io's libraries, and then io.
build_consumer() {
  local folder=$1
  shift
  quietly cmake -S "$work/consumer" -B "$folder" -G Ninja "$@" \
    -DCMAKE_DISABLE_FIND_PACKAGE_{simdjson,tomlplusplus}=ON
  quietly cmake --build "$folder" --parallel "$(nproc)"
  run_program "$folder/consumer" "hall 1 refused"
  ! grep -q libcsv "$folder/build.ninja" || fail "the core links libcsv"

  quietly cmake "$folder" -DSTEMDB_BUILD_IO=ON -DCMAKE_DISABLE_FIND_PACKAGE_{simdjson,tomlplusplus}=OFF
  quietly cmake --build "$folder" --parallel "$(nproc)"
  run_program "$folder/importer" "hall 2 refused"
}

# by_find_package PREFIX
by_find_package() {
  build_consumer "$(mktemp -d -p "$work")" -DCMAKE_PREFIX_PATH="$1"
}

# with_pkg_config PACKAGE SOURCE EXPECTED
with_pkg_config() {
  local flags
  read -ra flags <<<"$(pkg-config --cflags --libs "$1")"
  c++ -std=c++20 "$work/consumer/$2" "${flags[@]}" -o "$work/by_pkg_config"
  LD_LIBRARY_PATH=$(pkg-config --variable=libdir stemdb) run_program "$work/by_pkg_config" "$3"
}

# by_pkg_config PREFIX
by_pkg_config() {
  local -x PKG_CONFIG_PATH
  PKG_CONFIG_PATH=$(find "$1" -type d -name pkgconfig)
  with_pkg_config stemdb main.cc "hall 1 refused"
  with_pkg_config stemdb-io importer.cc "hall 2 refused"
}

# check_command PREFIX
check_command() {
  quietly "$1/bin/stemdb" demo
  man --warnings -l "$1"/share/man/man1/stemdb.1* >"$work/page" 2>"$work/warnings"
  [[ ! -s $work/warnings ]] || fail "the man page is malformed: $(<"$work/warnings")"
  grep -q -e '--min-score' "$work/page" || fail "the man page lacks recall's options"
}

# check_exports LIBRARY: each symbol of it, and of the io library beside it, belongs to a class or
# function that is marked STEMDB_API.
check_exports() {
  local public symbols
  public=$(sed -nE 's/.*(class|struct) STEMDB_API (\w+).*/\2/p; s/.*STEMDB_API [^(]* (\w+)\(.*/\1/p' \
    include/stemdb/*.h | paste -sd '|')
  symbols=$(nm --dynamic --defined-only --demangle --format=just-symbols "$1" "${1%.so}_io.so")
  grep -q '^stemdb::Store::open' <<<"$symbols" || fail "$1 lacks the public API"
  grep -q '^stemdb::import_files' <<<"$symbols" || fail "the library beside $1 lacks import_files"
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
  ((programs == 2)) || fail "fetching stemdb builds $((programs - 2)) programs"
  quietly cmake --install "$work/fetching" --prefix "$work/fetched"
  [[ ! -e $work/fetched ]] || fail "fetching stemdb adds to what the project installs"
}
