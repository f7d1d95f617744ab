/// Proof search makes and drops many small terms: the system's allocator takes a fifth longer on a whole paper.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    leq::main()
}
