#!/usr/bin/env bash
# Has real shells complete a GAME, which may be a bundled game or a file.
set -euo pipefail
source .ci/install.sh

need zsh zsh
need fish fish
cargo build --locked --quiet --bin grundy --test suite
PATH=$PWD/target/debug:$PATH
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"
touch kay.ron

in_bash() {
    # shellcheck source=/dev/null
    source <(grundy completions bash)
    COMP_WORDS=(grundy "$1" kay) COMP_CWORD=2
    _grundy grundy kay "$1" || true
    echo "${COMPREPLY[*]}"
}

in_fish() {
    fish --no-config -c "grundy completions fish | source; complete -C 'grundy $1 kay'"
}

# zsh completes only on a terminal. Ctrl-D lists the choices, and Ctrl-U clears the line.
in_zsh() {
    timeout 60 zsh -fs "$1" <<'ZSH' | tr -d '\0'
zmodload zsh/zpty
TERM=vt100 zpty shell zsh -fi
zpty -w shell 'bindkey -e; autoload compinit; compinit -uD; source <(grundy completions zsh); PS1=rea""dy'
zpty -r shell text '*ready*'
zpty -w shell "grundy $1 kay"$'\C-d\C-u''echo fin""ished'
zpty -r shell text '*finished*'
print -r -- "$text"
ZSH
}

for shell in bash fish zsh; do
    for command in table pattern sweep; do
        offered=$("in_$shell" "$command")
        [[ $offered == *kayles* && $offered == *kay.ron* ]] || {
            echo "$shell offers for $command: $offered" >&2
            exit 1
        }
    done
done
