# shellcheck shell=bash disable=SC2154 # .ci/run sets project, scratch and jobs
# The stage that cross-builds with Makefile.win, and tests the result under wine.

windows=build-windows

# Debian builds no Boost for MinGW, so this takes the source package from the system's own repositories.
fetch_boost_source() (
    mkdir -p "$scratch/apt/lists/partial" "$windows/boost-root"
    cd "$scratch/apt" || exit
    update_package_lists
    # shellcheck disable=SC2016 # apt fills these in
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Identifier: Packages' 'Origin: Debian' 'Component: main' | sort -u >sources.list
    options=(-qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::Cache=$PWD"
        -o "Dir::State::Lists=$PWD/lists" -o "APT::Sandbox::User=$(id -un)")
    apt-get "${options[@]}" update
    apt-get "${options[@]}" source --download-only "$(dpkg-query --show --showformat '${source:Package}' libboost1.81-dev)"
    tar -xf boost*.orig.tar.* -C "$project/$windows/boost-root" --strip-components=1 \
        --wildcards '*/libs/'{json,program_options,serialization}/src
)

# Links, because the rest of /usr/include would hide MinGW's own headers.
gather_libraries() {
    [[ -d $windows/boost-root/libs ]] || fetch_boost_source
    mkdir -p "$windows/include"
    ln -sfn /usr/include/boost "$windows/boost-root/boost"
    ln -sf /usr/include/{fmt,catch2,xxhash.h} "$windows/include"
}

# A server that stays up spares each process the start of Windows.
start_wine() {
    export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
    mkdir "$WINEPREFIX"
    wineserver --persistent
    wine wineboot --init >/dev/null 2>&1
}

stop_wine() {
    if [[ -d $scratch/wine ]]; then
        WINEPREFIX=$scratch/wine wineserver --kill || true
        WINEPREFIX=$scratch/wine wineserver --wait
    fi
}

check_imports() {
    local tool
    for tool in linkedit relload; do
        x86_64-w64-mingw32-objdump -p "$windows/bin/$tool.exe" | sed -n 's/.*DLL Name: //p' | sort -f |
            diff -i - <(printf '%s\n' advapi32.dll kernel32.dll msvcrt.dll shell32.dll)
    done
}

# Fills a new folder with one output of each kind. The other arguments are the command that runs linkedit.
link_samples() (
    cp -r examples "$1"
    cd "$1" || exit
    shift
    "$@" recursion/gcd.asm -o números.lib
    "$@" recursion/main.asm números.lib -o gcd.lm
    "$@" recursion/main.asm números.lib -d 'LIBRARY STD' -d 'SAVE GCDTOOL(programs)'
    "$@" gcd.lm --strip -o stripped.lm
    "$@" gcd.lm -o gcd.obj
    "$@" -r recursion/gcd.asm -o partial.lm
    "$@" --shared recursion/gcd.asm -o shared.lm
    "$@" recursion/main.asm -d 'DYNAMIC shared' -o dynamic.lm
)

compare_with_linux() {
    diff -r build/share/sicxe "$windows/share/sicxe"
    link_samples "$scratch/on-linux" "$project/build/bin/linkedit"
    link_samples "$scratch/on-windows" wine "$project/$windows/bin/linkedit.exe"
    diff -r "$scratch/on-linux" "$scratch/on-windows"
    echo "Linux and Windows write the same bytes"
}

# Wine hands SIGINT to the program as Ctrl-C. The program's first output says that it is running.
check_interrupt() (
    cd "$scratch" || exit
    printf '%s\n' 'SPIN START 0' ' LDA #10' 'TALK WD OUT' ' J TALK' 'OUT BYTE 1' ' END SPIN' >spin.asm
    "$project/build/bin/linkedit" spin.asm
    # Without job control, the shell would start it with SIGINT ignored.
    set -m
    timeout 60 wine "$project/$windows/bin/relload.exe" spin.lm --report spin.json --write 1=spin.txt </dev/null &
    until [[ -s spin.txt ]]; do
        kill -0 $!
        sleep 0.1
    done
    kill -INT $!
    wait $! || [[ $? == 130 ]]
    grep -q '"outcome":"interrupted"' spin.json
)

# A process for each file of tests. Listing them exits with their number.
run_tests_under_wine() {
    local tests=(wine "$windows/bin/sicxe_tests.exe" --filenames-as-tags)
    { "${tests[@]}" --list-tags || true; } | grep -o '\[#[a-z_]*\]' | xargs -n 1 -P "$jobs" "${tests[@]}"
}

stage_windows() {
    install_missing g++-mingw-w64-x86-64-posix wine wine64 xz-utils
    gather_libraries
    start_wine
    make -f Makefile.win --silent -j "$jobs" CXXFLAGS='-O1 -Werror' BOOST_ROOT="$windows/boost-root" \
        {FMT,XXHASH,CATCH}_INCLUDE="$windows/include" all "$windows/bin/sicxe_tests.exe"
    check_imports
    compare_with_linux
    check_interrupt
    run_tests_under_wine
}
