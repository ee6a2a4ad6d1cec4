# What scripts/quickstart and .ci/run share: getting programs, an Ollama server and a model.
# Everything that they install with micromamba or conda lies under $cache.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/inlane
scratch=$(mktemp -d)
server_pid=
# sysexits' EX_TEMPFAIL
readonly DOWNLOAD_REFUSED=75

clean_up() {
  if [[ -n $server_pid ]]; then
    kill "$server_pid" 2>/dev/null || true
    wait "$server_pid" 2>/dev/null || true
  fi
  rm -rf "$scratch"
}
trap clean_up EXIT

say() { printf '==> %s\n' "$*" >&2; }

has() { command -v "$1" >/dev/null; }

# Shows a command's output only if it fails.
quietly() {
  "$@" >"$scratch/log" 2>&1 </dev/null || { cat "$scratch/log" >&2; return 1; }
}

# need PROGRAM PACKAGE [CONDA_VARIANT]: puts the program on the PATH. Fails when nothing here can install it.
need() {
  local program=$1 package=$2 prefix=$cache/$2 manager
  has "$program" && return
  PATH=$PATH:$prefix/bin
  has "$program" && return
  for manager in brew micromamba conda; do
    has $manager || continue
    say "Downloading and installing $package with $manager"
    if [[ $manager == brew ]]; then
      quietly brew install "$package"
    else
      quietly $manager create --yes --prefix "$prefix" --override-channels --channel conda-forge "$package${3:-}"
    fi
    return
  done
  return 1
}

# The builds for GPUs are several gigabytes, and macOS has no separate one.
cpu_build() { if [[ $(uname) == Linux ]]; then echo '=*=cpu*'; fi; }

# Starts a server unless one answers already. It is stopped when the script ends.
start_ollama() {
  if ! need ollama ollama "$(cpu_build)"; then
    say "Install Ollama, then run this again: curl -fsSL https://ollama.com/install.sh | sh"
    exit 1
  fi
  ollama list >/dev/null 2>&1 && return
  say "Starting Ollama, until this script ends"
  ollama serve >"$scratch/server.log" 2>&1 </dev/null &
  server_pid=$!
  for _ in {1..120}; do
    ollama list >/dev/null 2>&1 && return
    kill -0 "$server_pid" 2>/dev/null || break
    sleep 0.5
  done
  cat "$scratch/server.log" >&2
  say "Ollama did not start"
  exit 1
}

has_model() { ollama show "$1" >/dev/null 2>&1; }

# import_smollm NAME SIZE: makes the Ollama model NAME from SmolLM2-SIZE-Instruct, quantised to Q4_K_M.
# Returns DOWNLOAD_REFUSED when huggingface.co says no, and ends the script on any other failure.
import_smollm() {
  local name=$1 source=https://huggingface.co/HuggingFaceTB/SmolLM2-$2-Instruct folder=$scratch/import file blob
  has_model "$name" && return
  say "Downloading $source"
  for file in config.json generation_config.json tokenizer_config.json tokenizer.json model.safetensors; do
    curl --fail --location --silent --show-error --retry 2 --create-dirs --output "$folder/weights/$file" \
      "$source/resolve/main/$file" && continue
    # No such host, no connection, or an HTTP refusal.
    case $? in 6 | 7 | 22) return $DOWNLOAD_REFUSED ;; *) exit 1 ;; esac
  done
  if ! need llama-quantize llama.cpp "$(cpu_build)"; then
    say "Install llama.cpp, which the import needs, then run this again"
    exit 1
  fi
  say "Converting it to $name"
  echo "FROM ./weights" >"$folder/Modelfile"
  quietly ollama create "$name-unquantised" --file "$folder/Modelfile" || exit
  blob=$(ollama show "$name-unquantised" --modelfile | awk 'sub(/^FROM /, "")')
  # Ollama's converter gives this model the default pre-tokenizer, with which it writes code with doubled spaces.
  quietly llama-quantize --override-kv tokenizer.ggml.pre=str:smollm "$blob" "$folder/quantised.gguf" Q4_K_M || exit
  # Ollama ends a template of this form at the last .Response, so the model continues a reply that was begun for it.
  cat >"$folder/Modelfile" <<'END'
FROM ./quantised.gguf
PARAMETER stop <|im_end|>
TEMPLATE """{{ if .System }}<|im_start|>system
{{ .System }}<|im_end|>
{{ end }}<|im_start|>user
{{ .Prompt }}<|im_end|>
<|im_start|>assistant
{{ .Response }}<|im_end|>
"""
END
  quietly ollama create "$name" --file "$folder/Modelfile" || exit
  quietly ollama rm "$name-unquantised"
}
