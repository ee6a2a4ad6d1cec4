//! Completion scripts: clap's, and on top of it the names in a file after `inlane edit PATH:`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::arguments::Arguments;

/// Bash parts words at a colon, so the whole word is taken from the line, and each answer is cut to what follows it.
const BASH: &str = r#"
_inlane_with_places() {
    local word=${COMP_LINE:0:COMP_POINT} place
    word=${word##* }
    if [[ " ${COMP_WORDS[*]} " != *" edit "* || $word != *:* ]]; then
        _inlane "$@"
        return
    fi
    [[ $COMP_WORDBREAKS == *:* ]] && local head=${word%:*}:
    COMPREPLY=()
    while IFS= read -r place; do
        COMPREPLY+=("$(printf %q "${place#"$head"}")")
    done < <(inlane completions bash --places "$word" 2>/dev/null)
}
complete -F _inlane_with_places -o bashdefault -o default inlane
"#;

const ZSH: &str = r#"_inlane_places() {
    if [[ $PREFIX == *:* ]]; then
        compadd -- ${(f)"$(inlane completions zsh --places "${(Q)PREFIX}" 2>/dev/null)"}
    else
        _files
    fi
}

_inlane() {"#;

const FISH: &str = r#"
complete -c inlane -n '__fish_seen_subcommand_from edit' -a '(inlane completions fish --places=(commandline -ct) 2>/dev/null)'
"#;

pub fn script(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "inlane", &mut script);
    let script = String::from_utf8_lossy(&script);
    match shell {
        Shell::Bash => format!("{script}{BASH}"),
        Shell::Fish => format!("{script}{FISH}"),
        Shell::Zsh => {
            let is_for_places = |line: &str| line.contains("::places -- ") || line.contains(":PLACE:");
            let adapt = |line: &str| {
                if is_for_places(line) { line.replace(":_default", ":_inlane_places") } else { line.to_owned() }
            };
            script.split_inclusive('\n').map(adapt).collect::<String>().replacen("_inlane() {", ZSH, 1)
        }
        _ => script.into_owned(),
    }
}
