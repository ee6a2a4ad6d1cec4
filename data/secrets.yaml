# gitignore patterns for files that sweeps leave out, matched without regard to case.
files:
  - ".env*"
  - "*.env"
  - secrets/
  - .secrets/
  - credentials/
  - .ssh/
  - .aws/
  - .gnupg/
  - "*.pem"
  - "*.key"
  - "*.crt"
  - "*.cer"
  - "*.der"
  - "*.p8"
  - "*.p12"
  - "*.pfx"
  - "*.ppk"
  - "*.jks"
  - "*.keystore"
  - "*.kdbx"
  - "*.tfvars"
  - "*.tfstate*"
  - "id_rsa*"
  - "id_dsa*"
  - "id_ecdsa*"
  - "id_ed25519*"
  - .netrc
  - .npmrc
  - .pypirc
  - .pgpass
  - .htpasswd
  - .git-credentials
  - credentials
  - "credentials.{json,yaml,yml,toml,ini,xml,txt}"
  - "secrets.{json,yaml,yml,toml,ini,xml,txt}"
  - "service-account*.json"
  - "client_secret*.json"

# Tokens that are masked wherever they stand. `starts` spares the pattern's compilation where none can match.
# Where a pattern has a group, only the group is masked.
tokens:
  - {starts: [AKIA, ASIA], pattern: '\bA[KS]IA[A-Z0-9]{16}\b'}
  - {starts: [ghp_, gho_, ghu_, ghs_, ghr_], pattern: '\bgh[pousr]_[A-Za-z0-9]{20,}'}
  - {starts: [github_pat_], pattern: '\bgithub_pat_\w{20,}'}
  - {starts: [glpat-], pattern: '\bglpat-[\w-]{20,}'}
  - {starts: [sk-], pattern: '\bsk-(?:(?:proj|ant|svcacct|admin)-[\w-]{20,}|[A-Za-z0-9]{20,})'}
  - {starts: [k_live_, k_test_], pattern: '\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}'}
  - {starts: [xox], pattern: '\bxox[abeprs]-[A-Za-z0-9-]{10,}'}
  - {starts: [hooks.slack.com], pattern: 'hooks\.slack\.com/services/([\w/]{20,})'}
  - {starts: [AIza], pattern: '\bAIza[\w-]{30,}'}
  - {starts: [hf_, npm_], pattern: '\b(?:hf|npm)_[A-Za-z0-9]{30,}'}
  - {starts: [pypi-Ag], pattern: '\bpypi-Ag[\w-]{30,}'}
  - {starts: [SG.], pattern: '\bSG\.[\w-]{16,}\.[\w-]{16,}'}
  - {starts: [eyJ], pattern: '\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}'}
  - {starts: [PRIVATE KEY], pattern: '-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\s\S]{16,}?-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----'}
  - {starts: ["://"], pattern: '://[\w.%+-]*:([\w.%+!*~=-]{4,})@'}
