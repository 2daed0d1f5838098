fn main() -> std::process::ExitCode {
    crumple::run_command_line()
}
