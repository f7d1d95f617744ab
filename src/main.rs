fn main() -> std::process::ExitCode {
    leq::main()
}
