fn main() -> std::process::ExitCode {
    sokosolve::cli::main()
}
