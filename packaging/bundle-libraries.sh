#!/bin/sh
# Copies the shared libraries that FOLDER/irmatrix needs, and their licences, into FOLDER/libs, where
# its run path looks first. LIBRARY_PREFIX names a conda environment that has them.
set -eu
folder=$1
prefix=${LIBRARY_PREFIX:-}

copy_licence() {
    name=$(basename "$1")
    if [ -n "$prefix" ]; then
        record=$(grep -l "\"lib/$name\"" "$prefix"/conda-meta/*.json | head -n 1)
        unpacked=$(sed -n 's/.*"extracted_package_dir": *"\([^"]*\)".*/\1/p' "$record")
        [ ! -d "$unpacked/info/licenses" ] || cp -r "$unpacked/info/licenses" "$folder/libs/$name.licenses"
    else
        package=$(dpkg-query --search "*/$name" 2>/dev/null | cut -d: -f1 | head -n 1)
        [ ! -e "/usr/share/doc/$package/copyright" ] ||
            cp "/usr/share/doc/$package/copyright" "$folder/libs/$package.copyright"
    fi
}

rm -rf "$folder/libs"
libraries=$(LD_LIBRARY_PATH=${prefix:+$prefix/lib} ldd "$folder/irmatrix" |
    awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|pthread|rt)\.so/ { print $3 }')
mkdir "$folder/libs"
for library in $libraries; do
    cp -L "$library" "$folder/libs"
    strip --strip-debug "$folder/libs/$(basename "$library")"
    copy_licence "$library"
done
