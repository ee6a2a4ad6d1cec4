fn main() -> std::process::ExitCode {
    inlane::main()
}
