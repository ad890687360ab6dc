#!/bin/sh
# Copies the shared libraries that FOLDER/irmatrix needs, and their licences, into FOLDER/libs, where
# its run path looks first.
set -eu
folder=$1

rm -rf "$folder/libs"
libraries=$(ldd "$folder/irmatrix" |
    awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|pthread|rt)\.so/ { print $3 }')
mkdir "$folder/libs"
for library in $libraries; do
    cp -L "$library" "$folder/libs"
    package=$(dpkg-query --search "*/$(basename "$library")" 2>/dev/null | cut -d: -f1 | head -n 1)
    [ ! -e "/usr/share/doc/$package/copyright" ] ||
        cp "/usr/share/doc/$package/copyright" "$folder/libs/$package.copyright"
done
